//go:build !linux

package inbox

import "net/http"

// fromOwnUser cannot tell here, which leaves a launched link to its single use.
func fromOwnUser(*http.Request) bool { return true }
