package daemon

import (
	"log/slog"
	"os"
	"runtime/debug"

	"gopkg.in/natefinch/lumberjack.v2"
)

// startLog sends diagnostics, and the trace of a crash, to a file of bounded size.
func startLog(path string) (stop func()) {
	if crashes, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
		_ = crashes.Close()
	}
	file := &lumberjack.Logger{Filename: path, MaxSize: 1, MaxBackups: 1}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, nil)))
	return func() { _ = file.Close() }
}
