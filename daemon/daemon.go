// Package daemon connects the parts: it takes the lock, opens the settings and the
// store, starts each surface, and stops them again. A file here wires one part.
package daemon

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"traybridge/config"
	"traybridge/daemon/images"
	"traybridge/daemon/queue"
	"traybridge/daemon/service"
	"traybridge/daemon/store"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/rpc"
	"traybridge/internal/tidy"
	"traybridge/internal/version"
)

// ErrRunning is the catalogue key of Run's error when another daemon holds the lock.
const ErrRunning = "error.already_running"

// deliveryGrace is how long quitting waits for agents to be told of the dismissal.
const deliveryGrace = 2 * time.Second

// Options say how to run.
type Options struct {
	Dirs paths.Dirs
	// Headless never uses a desktop: no tray, pop-up or notification.
	Headless bool
	// Console is the terminal of a daemon in the foreground, else io.Discard.
	Console io.Writer
	// Ready is called once clients can connect.
	Ready func()
}

// Daemon is the running whole.
type Daemon struct {
	dirs     paths.Dirs
	headless bool
	console  io.Writer

	settings *config.Live
	store    *store.Store
	queue    *queue.Queue
	service  *service.Service
	rpc      *rpc.Server
	images   *images.Library
	workflowParts
	inboxParts
	desktopParts
	remoteParts

	// running ends when the parts are to stop; parts counts them.
	running context.Context
	parts   sync.WaitGroup
	stops   chan rpc.Stop
}

// Run serves until ctx ends, which keeps the open questions, or until it is told to stop.
func Run(ctx context.Context, options Options) error {
	d := &Daemon{dirs: options.Dirs, headless: options.Headless, console: options.Console, stops: make(chan rpc.Stop, 1)}
	if err := d.dirs.Create(); err != nil {
		return err
	}
	lock := flock.New(d.dirs.LockFile())
	switch mine, err := lock.TryLock(); {
	case err != nil:
		return i18n.NewError("error.folder", "path", d.dirs.Run, "cause", err)
	case !mine:
		return i18n.NewError(ErrRunning)
	}
	var err error
	if d.rpc, err = rpc.Listen(d.dirs); err != nil {
		_ = lock.Close()
		return err
	}
	// Clients are dropped last, so that one which sees its connection end can start a successor at once.
	defer d.rpc.Close()
	defer lock.Close()
	defer d.rpc.StopListening()
	return d.serve(ctx, options.Ready)
}

func (d *Daemon) serve(ctx context.Context, ready func()) (err error) {
	defer startLog(d.dirs.LogFile())()
	if err := d.dirs.Record(); err != nil {
		slog.Warn("cannot record the folders", "error", err)
	}
	d.settings = config.Open(d.dirs.ConfigFile())
	defer d.settings.Close()
	i18n.Use(d.settings.Get().Lang())
	if d.store, err = store.Open(d.dirs.StoreFile()); err != nil {
		return err
	}
	defer d.store.Close()
	if d.queue, err = queue.New(d.store, d.workflowHooks()); err != nil {
		return err
	}
	defer d.queue.Close()

	var stopParts context.CancelFunc
	d.running, stopParts = context.WithCancel(context.Background())
	defer d.parts.Wait()
	defer stopParts()
	if err := d.startParts(); err != nil {
		return err
	}
	d.serveInbox()
	d.rpc.Serve()
	slog.Info("started", "version", version.Version)
	ready()
	tidy.Soon()

	select {
	case <-ctx.Done():
	case stop := <-d.stops:
		if !stop.Keep {
			d.dismissAll()
		}
	}
	return nil
}

func (d *Daemon) startParts() error {
	d.background(d.followLanguage)
	d.openImages()
	d.startService()
	d.startInbox() // before the parts that add to it
	d.startImages()
	if !d.headless {
		d.startDesktop() // takes over a dead daemon's dialogs before a rule can answer past them
	}
	d.startWorkflow()
	d.startDoctor()
	return d.startRemote()
}

// background runs a part until the daemon stops. The queue works until it has returned.
func (d *Daemon) background(run func(context.Context)) { d.parts.Go(func() { run(d.running) }) }

// stop asks the daemon to end, and returns at once.
func (d *Daemon) stop(how rpc.Stop) {
	select {
	case d.stops <- how:
	default:
	}
}

// dismissAll waits for the agents to hear of it, or their shims would start the daemon again.
func (d *Daemon) dismissAll() {
	if err := d.queue.DismissAll(); err != nil {
		slog.Error("cannot dismiss the open questions", "error", err)
	}
	d.queue.AwaitDelivery("", deliveryGrace)
}

func (d *Daemon) followLanguage(ctx context.Context) {
	for {
		changed := d.settings.Changed()
		i18n.Use(d.settings.Get().Lang())
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
