package rpc

import (
	"net"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"traybridge/internal/paths"
)

func TestWindowsPipeIsForOneUserAndFolder(t *testing.T) {
	dirs := paths.Dirs{Run: t.TempDir()}
	listener, err := listen(dirs)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if second, err := listen(dirs); err == nil {
		_ = second.Close()
		t.Error("a second daemon joined the pipe")
	}
	if _, err := dial(t.Context(), paths.Dirs{Run: t.TempDir()}); err == nil {
		t.Error("another folder reached this daemon")
	}

	accepted := make(chan net.Conn, 2)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			accepted <- conn
		}
	}()
	var client net.Conn
	for _, spelling := range []string{dirs.Run, strings.ToUpper(dirs.Run)} {
		if client, err = dial(t.Context(), paths.Dirs{Run: spelling}); err != nil {
			t.Fatal(err)
		}
		defer client.Close()
	}
	server := <-accepted
	defer server.Close()
	for _, end := range []net.Conn{client, server} {
		if err := checkPeer(end); err != nil {
			t.Error(err)
		}
	}

	pipe := windows.Handle(client.(interface{ Fd() uintptr }).Fd())
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		t.Fatal(err)
	}
	list, _, _ := security.DACL()
	var entry *windows.ACCESS_ALLOWED_ACE
	user, _ := ownSID()
	if list == nil || list.AceCount != 1 || windows.GetAce(list, 0, &entry) != nil || !user.Equals((*windows.SID)(unsafe.Pointer(&entry.SidStart))) {
		t.Errorf("the access list is %s", security)
	}
}
