package question

// The stated limits. Past one, the request is refused by name.
const (
	MaxTextBytes    = 1 << 20 // a summary, a reply, or all options together
	MaxOptions      = 200
	MaxImages       = 20 // in one question or one reply
	MaxImageBytes   = 25 << 20
	MaxImagePixels  = 50_000_000
	MaxMessageBytes = 64 << 20 // one protocol message
	MaxCalls        = 90       // at once on one shim
	MaxOpen         = 5000
	MaxResultBytes  = 900_000 // a result with its images
	MaxLogBytes     = 32_000  // the tail of a command's output in a result
)
