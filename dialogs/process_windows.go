package dialogs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
)

// launch starts a window's process, which holds the journal open for as long as it lives. journal may be nil.
func launch(run program, journal *os.File) (output io.ReadCloser, pid int, err error) {
	cmd := exec.Command(run.args[0], run.args[1:]...)
	cmd.Env = run.env
	if journal != nil {
		// Unlike os.OpenFile, this lets Forget delete the file while the window's process is still ending.
		if journal, err = openShared(journal.Name(), windows.FILE_APPEND_DATA, windows.FILE_SHARE_WRITE); err != nil {
			return nil, 0, err
		}
		defer journal.Close()
		cmd.Stderr = journal
	}
	request, requestWriter, err := os.Pipe()
	if err != nil {
		return nil, 0, err
	}
	defer requestWriter.Close()
	reader, writer, err := os.Pipe()
	if err == nil {
		cmd.Stdin, cmd.Stdout = request, writer
		cmd, err = win32.StartDetached(cmd)
		_ = writer.Close()
	}
	_ = request.Close()
	if err != nil {
		_ = reader.Close()
		return nil, 0, err
	}
	go func() { _ = cmd.Wait() }() // the status that matters comes through the pipe
	pid = cmd.Process.Pid
	if journal != nil {
		fmt.Fprintln(journal, pid) // the window writes nothing before it has read the request
	}
	_, _ = requestWriter.WriteString(run.stdin) // a window that died shows as one that vanished
	return reader, pid, nil
}

func openShared(path string, access, share uint32) (*os.File, error) {
	handle, err := windows.CreateFile(win32.Text(path), access|windows.SYNCHRONIZE,
		share|windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// running reports whether a window's process still has the journal open for writing.
func running(journal string) bool {
	file, err := openShared(journal, windows.GENERIC_READ, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

// awaitEnd returns once a journal's process has ended.
func awaitEnd(journal string) {
	_, pid, _ := readJournal(journal)
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return
	}
	defer win32.Close(process)
	if running(journal) { // otherwise the id may be another program's by now
		_, _ = windows.WaitForSingleObject(process, windows.INFINITE)
	}
}

// terminate closes a dialog, which has reported its words already. pid is 0 for one that had ended.
func terminate(pid int) {
	if process, err := windows.OpenProcess(windows.PROCESS_TERMINATE, false, uint32(pid)); err == nil {
		_ = windows.TerminateProcess(process, 1)
		win32.Close(process)
	}
}
