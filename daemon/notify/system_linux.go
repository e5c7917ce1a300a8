package notify

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"traybridge/internal/desktop"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
	// callTimeout leaves time for the bus to start a server, and no more for one that hangs.
	callTimeout = 3 * time.Second
)

// freedesktop speaks the Desktop Notifications protocol.
type freedesktop struct {
	clicked func(key string)
	conn    *dbus.Conn
	// markup is whether the server reads bodies as markup; nil until it has said.
	markup *bool

	mu  sync.Mutex
	ids map[string]uint32
}

func newSystem(clicked func(key string)) system {
	return &freedesktop{clicked: clicked, ids: map[string]uint32{}}
}

func (f *freedesktop) connect() error {
	if f.conn != nil && f.conn.Connected() {
		return nil
	}
	conn, err := desktop.ConnectBus()
	if err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	go f.listen(signals)
	f.conn, f.markup = conn, nil
	f.forget(func(uint32) bool { return true })

	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if err := conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(service), dbus.WithMatchInterface(service)); err != nil {
		return err
	}
	return conn.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service))
}

func (f *freedesktop) listen(signals <-chan *dbus.Signal) {
	for signal := range signals {
		if len(signal.Body) < 2 {
			continue
		}
		named := func(id uint32) bool { return signal.Body[0] == id }
		switch signal.Name {
		case service + ".ActionInvoked":
			for _, key := range f.keys(named) {
				f.clicked(key)
			}
		case service + ".NotificationClosed":
			f.forget(named)
		case "org.freedesktop.DBus.NameOwnerChanged":
			// The next server gives the same ids to other programs' notifications.
			f.forget(func(uint32) bool { return signal.Body[1] != "" })
		}
	}
}

func (f *freedesktop) keys(match func(id uint32) bool) (keys []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for key, id := range f.ids {
		if match(id) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (f *freedesktop) forget(match func(id uint32) bool) {
	for _, key := range f.keys(match) {
		f.take(key)
	}
}

// take removes and returns the id of a key: 0 if it is not on show.
func (f *freedesktop) take(key string) uint32 {
	f.mu.Lock()
	defer f.mu.Unlock()
	id := f.ids[key]
	delete(f.ids, key)
	return id
}

func (f *freedesktop) call(method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	return f.conn.Object(service, servicePath).CallWithContext(ctx, service+"."+method, 0, args...)
}

func (f *freedesktop) show(m message) error {
	if err := f.connect(); err != nil {
		return err
	}
	if f.markup == nil {
		var capabilities []string
		if err := f.call("GetCapabilities").Store(&capabilities); err != nil {
			return err
		}
		f.markup = new(slices.Contains(capabilities, "body-markup"))
	}
	if *f.markup {
		m.body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(m.body)
	}
	actions := []string{}
	if m.action != "" {
		actions = []string{"default", m.action}
	}
	hints := map[string]any{"desktop-entry": "traybridge", "category": "im.received", "suppress-sound": !m.sound}
	if m.sound {
		hints["sound-name"] = "message-new-instant"
	}
	const serverDecidesExpiry = int32(-1)
	var id uint32
	err := f.call("Notify", "traybridge", f.take(m.key), m.icon, m.title, m.body, actions, hints, serverDecidesExpiry).Store(&id)
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.ids[m.key] = id
	}
	return err
}

func (f *freedesktop) withdraw(key string) {
	if id := f.take(key); id != 0 {
		f.conn.Object(service, servicePath).Go(service+".CloseNotification", dbus.FlagNoReplyExpected|dbus.FlagNoAutoStart, nil, id)
	}
}

func (f *freedesktop) close() {
	if f.conn != nil {
		_ = f.conn.Close()
	}
}
