package harness

import (
	"fmt"
	"strings"

	"github.com/godbus/dbus/v5"
)

// Tray reads and clicks a daemon's menu as a panel does.
type Tray struct {
	desktop *Desktop
	name    string
}

// MenuItem is a visible item. The label of one in a submenu is "Parent > Child".
type MenuItem struct {
	ID      int32
	Label   string
	Checked bool
}

// Tray waits for the icon of the daemon with this process id.
func (d *Desktop) Tray(pid int) Tray {
	d.T.Helper()
	tray := Tray{d, fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", pid)}
	Eventually(d.T, "the tray icon", func() bool { return d.HasName(tray.name) })
	return tray
}

func (t Tray) menu() dbus.BusObject { return t.desktop.Bus.Object(t.name, "/StatusNotifierItem/menu") }

type menuLayout struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// Items returns the menu as it is now.
func (t Tray) Items() []MenuItem {
	var revision uint32
	var root menuLayout
	Must(t.desktop.T, t.menu().Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root))
	return t.flatten(root, "")
}

func (t Tray) flatten(parent menuLayout, prefix string) (items []MenuItem) {
	for _, variant := range parent.Children {
		var child menuLayout
		Must(t.desktop.T, variant.Store(&child))
		label, labelled := child.Properties["label"].Value().(string)
		if !labelled || child.Properties["visible"].Value() == false {
			continue
		}
		// A single underscore marks an access key, and is not shown.
		label = prefix + strings.NewReplacer("__", "_", "_", "").Replace(label)
		items = append(items, MenuItem{child.ID, label, child.Properties["toggle-state"].Value() == int32(1)})
		items = append(items, t.flatten(child, label+" > ")...)
	}
	return items
}

// Item waits for an item whose label has a part.
func (t Tray) Item(part string) (found MenuItem) {
	t.desktop.T.Helper()
	Eventually(t.desktop.T, "the tray item "+part, func() bool {
		for _, found = range t.Items() {
			if strings.Contains(found.Label, part) {
				return true
			}
		}
		return false
	})
	return found
}

// Click waits for an item and clicks it.
func (t Tray) Click(part string) {
	t.desktop.T.Helper()
	// After Quit there is nobody to reply.
	Must(t.desktop.T, t.menu().Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected,
		t.Item(part).ID, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}

// Pixel returns a pixel of the icon as alpha, red, green and blue.
func (t Tray) Pixel(x, y int) (argb [4]byte) {
	var pixmaps []struct {
		Width, Height int32
		Pixels        []byte
	}
	err := t.desktop.Bus.Object(t.name, "/StatusNotifierItem").StoreProperty("org.kde.StatusNotifierItem.IconPixmap", &pixmaps)
	if err == nil && len(pixmaps[0].Pixels) > 0 {
		copy(argb[:], pixmaps[0].Pixels[4*(y*int(pixmaps[0].Width)+x):])
	}
	return argb
}
