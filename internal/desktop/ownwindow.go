package desktop

// Window is a window of a child process, on a desktop that lets others touch it.
type Window interface {
	SetTitle(title string)
}
