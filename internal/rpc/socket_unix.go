//go:build unix

package rpc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"traybridge/internal/paths"
)

const (
	socketName = "daemon.sock"
	// maxSocketPath is macOS's limit; Linux allows four bytes more.
	maxSocketPath = 103
)

func listen(dirs paths.Dirs) (net.Listener, error) {
	if err := os.Chmod(dirs.Run, 0o700); err != nil {
		return nil, err
	}
	return withSocketPath(dirs, func(path string) (net.Listener, error) {
		if err := os.Remove(path); err != nil && !os.IsNotExist(err) {
			return nil, err
		}
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
		if err != nil {
			return nil, err
		}
		// By the time this daemon closes it, the path may be its successor's.
		listener.SetUnlinkOnClose(false)
		return listener, os.Chmod(path, 0o600)
	})
}

func dial(ctx context.Context, dirs paths.Dirs) (net.Conn, error) {
	return withSocketPath(dirs, func(path string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", path)
	})
}

// withSocketPath reaches a socket with too long a path through a short-lived symlink.
func withSocketPath[T any](dirs paths.Dirs, use func(path string) (T, error)) (none T, err error) {
	if path := filepath.Join(dirs.Run, socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	private, err := os.MkdirTemp("/tmp", "traybridge")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(private)
	link := filepath.Join(private, "run")
	if err := os.Symlink(dirs.Run, link); err != nil {
		return none, err
	}
	return use(filepath.Join(link, socketName))
}

// checkPeer refuses a process of another user, at either end.
func checkPeer(conn net.Conn) error {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return err
	}
	var uid int
	var uidErr error
	controlErr := raw.Control(func(fd uintptr) { uid, uidErr = peerUID(int(fd)) })
	if err := errors.Join(controlErr, uidErr); err != nil {
		return err
	}
	if uid != os.Getuid() {
		return fmt.Errorf("the other end belongs to user %d", uid)
	}
	return nil
}
