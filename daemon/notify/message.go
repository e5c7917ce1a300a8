package notify

// message is one desktop notification, in plain text.
type message struct {
	// key names it. Showing a key again replaces what it showed, where the system can.
	key         string
	title, body string
	// fixed holds catalogue text only, for a system that cannot be trusted with any other.
	fixed string
	// action labels the click; without one, a click does nothing.
	action string
	// icon is the path of a PNG file, or empty.
	icon  string
	sound bool
}

// system shows notifications. Each platform supplies newSystem(clicked func(key string)).
// One goroutine makes all the calls, and each returns within a few seconds.
type system interface {
	show(message) error
	withdraw(key string)
	close()
}
