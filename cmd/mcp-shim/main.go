// Command mcp-shim is the stdio MCP server that an IDE starts. It forwards each
// tool call to the traybridge daemon, and starts that when it is not running.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
	"traybridge/internal/tidy"
	"traybridge/internal/tools"
	"traybridge/internal/version"
)

func main() {
	runtime.GOMAXPROCS(1) // it only forwards, and each further processor costs memory
	var options tools.Options
	flag.Usage = func() { fmt.Fprintln(os.Stderr, i18n.T("shim.help")) }
	showVersion := flag.Bool("version", false, "")
	flag.Func("max-wait", "", func(text string) error {
		wait, valid := tools.ParseSeconds(text)
		if !valid || wait == 0 {
			return i18n.NewError("shim.bad_wait")
		}
		options.MaxWait = wait
		return nil
	})
	flag.Parse()
	if *showVersion {
		fmt.Println("mcp-shim", version.Version)
		return
	}
	if err := serve(options); err != nil {
		cause, hint := i18n.English.Explain(err)
		fmt.Fprintln(os.Stderr, "mcp-shim:", cause, hint)
		os.Exit(1)
	}
}

func serve(options tools.Options) error {
	dirs, err := paths.Find()
	if err != nil {
		return err
	}
	client := rpc.NewClient(dirs)
	client.Asker = question.NewID()
	options.Asker = func(context.Context) string { return client.Asker }
	if options.WorkDir, err = os.Getwd(); err != nil {
		options.WorkDir = string(filepath.Separator) // the folder was deleted; questions must still go through
	}
	readEnvironment(&options)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	onParentExit(stop)
	tidy.Soon()
	return tools.ServeStdio(ctx, tools.NewServer(client, options), os.Stdin, os.Stdout, tidy.Soon)
}

// readEnvironment honours the variables of the tools that traybridge replaces. A bad
// value is reported and left out, since refusing to start would lose every question.
func readEnvironment(options *tools.Options) {
	read := func(suffix string, use func(value string) bool) {
		name := "INTERACTIVE_FEEDBACK_" + suffix
		if value := os.Getenv(name); value != "" && !use(value) {
			fmt.Fprintln(os.Stderr, "mcp-shim:", i18n.T("shim.bad_variable", "name", name, "value", value))
		}
	}
	read("TIMEOUT_SEC", func(value string) bool {
		if ttl, valid := tools.ParseSeconds(value); valid && ttl > 0 {
			options.TTL = &ttl
		}
		return options.TTL != nil
	})
	read("ICON", func(value string) bool {
		options.Overrides.Icon, _ = filepath.Abs(value)
		return true
	})
	read("REMOTE_IMAGE_TIMEOUT_SEC", func(value string) bool {
		timeout, valid := tools.ParseSeconds(value)
		if valid {
			options.Overrides.RemoteImageTimeout = timeout
		}
		return valid
	})
	read("REMOTE_IMAGE_MAX_BYTES", func(value string) bool {
		limit, err := strconv.ParseInt(value, 10, 64)
		options.Overrides.RemoteImageMaxBytes = max(limit, 0)
		return err == nil && limit > 0
	})
}
