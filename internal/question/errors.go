package question

// Catalogue keys of the errors that callers tell apart, for i18n.HasKey.
const (
	// ErrUnknown: no question has this id.
	ErrUnknown = "error.unknown_question"
	// ErrEnded: the question had ended. The words are kept, and the question is returned too.
	ErrEnded = "error.ended"
	// ErrClosed: the daemon is going down.
	ErrClosed = "error.closing"
)
