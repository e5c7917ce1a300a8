package desktop

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/screensaver"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"

	"traybridge/internal/wake"
)

// xServer is a connection that is kept, so that a pop-up does not wait for a new one.
type xServer struct {
	conn    *xgb.Conn
	display string
	screen  *xproto.ScreenInfo
	// events fires for each event that was asked for, and when the server goes.
	events wake.Signal
	closed chan struct{}
}

var keptServer struct {
	sync.Mutex
	*xServer
}

var silenceXGB = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

// sharedX returns nil when there is no X server to talk to.
func sharedX() *xServer {
	keptServer.Lock()
	defer keptServer.Unlock()
	display := os.Getenv("DISPLAY")
	if kept := keptServer.xServer; kept != nil && kept.display == display && kept.alive() {
		return kept
	}
	if display == "" {
		return nil
	}
	silenceXGB()
	conn, err := xgb.NewConnDisplay(display)
	if err != nil {
		return nil
	}
	x := &xServer{conn: conn, display: display, screen: xproto.Setup(conn).DefaultScreen(conn), closed: make(chan struct{})}
	go x.readEvents()
	keptServer.xServer = x
	return x
}

func (x *xServer) readEvents() {
	defer x.events.Fire()
	defer close(x.closed)
	for {
		if event, err := x.conn.WaitForEvent(); event == nil && err == nil {
			return
		}
		x.events.Fire()
	}
}

func (x *xServer) alive() bool {
	select {
	case <-x.closed:
		return false
	default:
		return true
	}
}

// enable stands in for an extension's Init, which writes to maps that all
// connections share without a lock.
func (x *xServer) enable(extension string) bool {
	x.conn.ExtLock.RLock()
	_, enabled := x.conn.Extensions[extension]
	x.conn.ExtLock.RUnlock()
	if enabled {
		return true
	}
	reply, err := xproto.QueryExtension(x.conn, uint16(len(extension)), extension).Reply()
	if err != nil || reply == nil || !reply.Present {
		return false
	}
	x.conn.ExtLock.Lock()
	defer x.conn.ExtLock.Unlock()
	x.conn.Extensions[extension] = reply.MajorOpcode
	return true
}

func (x *xServer) namedAtom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(x.conn, false, uint16(len(name)), name).Reply()
	if err != nil || reply == nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

func (x *xServer) rawProperty(window xproto.Window, property xproto.Atom) []byte {
	const maxWords = 4096
	reply, err := xproto.GetProperty(x.conn, false, window, property, xproto.GetPropertyTypeAny, 0, maxWords).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

func x11Idle() (time.Duration, bool) {
	x := sharedX()
	if x == nil || !x.enable("MIT-SCREEN-SAVER") {
		return 0, false
	}
	info, err := screensaver.QueryInfo(x.conn, xproto.Drawable(x.screen.Root)).Reply()
	if err != nil || info == nil {
		return 0, false
	}
	return time.Duration(info.MsSinceUserInput) * time.Millisecond, true
}

// screenSize gives what fits every monitor, since a window may open on any.
func screenSize() (width, height int) {
	x := sharedX()
	if x == nil {
		return 0, 0
	}
	width, height = int(x.screen.WidthInPixels), int(x.screen.HeightInPixels)
	if !x.enable("XINERAMA") {
		return width, height
	}
	if monitors, err := xinerama.QueryScreens(x.conn).Reply(); err == nil && monitors != nil {
		for _, monitor := range monitors.ScreenInfo {
			width, height = min(width, int(monitor.Width)), min(height, int(monitor.Height))
		}
	}
	return width, height
}
