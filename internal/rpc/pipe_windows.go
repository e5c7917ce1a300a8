package rpc

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"path/filepath"
	"strings"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"

	"traybridge/internal/paths"
)

const pipeBuffer = 64 << 10

func ownSID() (*windows.SID, error) {
	account, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return account.User.Sid, nil
}

// pipeName is one for each user and folder, however the folder's path is spelt.
func pipeName(user *windows.SID, dirs paths.Dirs) string {
	folder := dirs.Run
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	digest := sha256.Sum256([]byte(strings.ToUpper(folder)))
	return fmt.Sprintf(`\\.\pipe\traybridge-%s-%x`, user, digest[:8])
}

// listen fails if the name is taken, so that it never joins a pipe of someone else's.
func listen(dirs paths.Dirs) (net.Listener, error) {
	user, err := ownSID()
	if err != nil {
		return nil, err
	}
	return winio.ListenPipe(pipeName(user, dirs), &winio.PipeConfig{
		// The owner is spelt out, as an elevated process would give the pipe to Administrators.
		SecurityDescriptor: fmt.Sprintf("O:%sD:P(A;;GA;;;%[1]s)", user),
		InputBufferSize:    pipeBuffer,
		OutputBufferSize:   pipeBuffer,
	})
}

// dial connects anonymously: whoever holds the name cannot act as this user.
func dial(ctx context.Context, dirs paths.Dirs) (net.Conn, error) {
	user, err := ownSID()
	if err != nil {
		return nil, err
	}
	return winio.DialPipeContext(ctx, pipeName(user, dirs))
}

// checkPeer refuses a pipe that another user made under our name. At the daemon's
// end, the pipe's access list has kept other users out already.
func checkPeer(conn net.Conn) error {
	user, err := ownSID()
	if err != nil {
		return err
	}
	pipe := windows.Handle(conn.(interface{ Fd() uintptr }).Fd())
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, err := security.Owner()
	if err == nil && (owner == nil || !owner.Equals(user)) {
		return fmt.Errorf("the pipe belongs to %s", owner)
	}
	return err
}
