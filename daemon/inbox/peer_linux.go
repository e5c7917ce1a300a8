package inbox

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// fromOwnUser reports whether the other end of a request belongs to this user, or to root.
func fromOwnUser(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	own, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if err != nil || !isTCP {
		return false
	}
	// An IPv6 socket can reach an IPv4 port too.
	four, _ := os.ReadFile("/proc/net/tcp")
	six, _ := os.ReadFile("/proc/net/tcp6")
	return socketAllowed(string(four)+string(six), int(peer.Port()), own.Port, os.Getuid())
}

// socketAllowed reads the kernel's socket table. One that does not list our own port
// says nothing (some sandboxes keep it empty), and leaves the link to its single use.
func socketAllowed(table string, peerPort, ownPort, user int) bool {
	const local, remote, state, owner, established = 1, 2, 3, 7, "01"
	peerEnd, ownEnd := fmt.Sprintf(":%04X", peerPort), fmt.Sprintf(":%04X", ownPort)
	listed, found := false, false
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) <= owner {
			continue
		}
		listed = listed || strings.HasSuffix(fields[local], ownEnd)
		if strings.HasSuffix(fields[local], peerEnd) && strings.HasSuffix(fields[remote], ownEnd) {
			if fields[state] != established || (fields[owner] != strconv.Itoa(user) && fields[owner] != "0") {
				return false
			}
			found = true
		}
	}
	return found || !listed
}
