package tools

import (
	"cmp"
	"time"
)

// DefaultWait is how long a call from the client of this name lasts without --max-wait.
func DefaultWait(clientName string) time.Duration {
	return cmp.Or(knownClients[clientName].wait, defaultWait)
}
