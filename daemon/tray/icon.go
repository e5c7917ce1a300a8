//go:build !darwin || cgo

package tray

import (
	"image"
	"log/slog"
	"sync/atomic"

	"fyne.io/systray"

	"traybridge/packaging/icons"
)

// icon puts views on the real tray, sending only what differs. One goroutine uses it.
type icon struct {
	report  func(error)
	entries []*entry
	shown   view
	picture image.Image
}

// entry is one of the library's items. Separators have none.
type entry struct {
	*systray.MenuItem
	shown    look
	click    atomic.Pointer[func() error]
	children []*entry
}

func newIcon(report func(error)) *icon { return &icon{report: report} }

func (*icon) opened() <-chan struct{} { return systray.TrayOpenedCh }

func (*icon) remove() { detach() }

// draw reports whether there is a tray to draw on.
func (i *icon) draw(current func() view) (drawn bool) {
	defer func() {
		// The library panics when the bus goes away under it.
		if cause := recover(); cause != nil {
			slog.Warn("the tray failed", "cause", cause)
			drawn = true
		}
	}()
	build := func() {
		first := current()
		i.entries = i.add(nil, first.items)
		i.update(first)
	}
	if !attach(build) {
		return false
	}
	i.update(current())
	return true
}

func (i *icon) add(parent *systray.MenuItem, items []item) []*entry {
	addItem, addCheckBox := systray.AddMenuItem, systray.AddMenuItemCheckbox
	if parent != nil {
		addItem, addCheckBox = parent.AddSubMenuItem, parent.AddSubMenuItemCheckbox
	}
	entries := make([]*entry, len(items))
	for index, each := range items {
		if each.separator {
			systray.AddSeparator()
			continue
		}
		e := &entry{shown: look{label: each.label}}
		if each.checkBox {
			e.MenuItem = addCheckBox(escapeLabel(each.label), "", false)
		} else {
			e.MenuItem = addItem(escapeLabel(each.label), "")
		}
		e.children = i.add(e.MenuItem, each.children)
		if each.click == nil && !each.hidden && len(each.children) == 0 {
			e.Disable()
		}
		entries[index] = e
		go i.listen(e)
	}
	return entries
}

func (i *icon) listen(e *entry) {
	for range e.ClickedCh {
		// The library drops a click that nobody is ready for.
		if click := e.click.Load(); click != nil && *click != nil {
			go func() { i.report((*click)()) }()
		}
	}
}

func (i *icon) update(next view) {
	updateEntries(i.entries, next.items)
	if next.tooltip != i.shown.tooltip {
		systray.SetTooltip(next.tooltip)
	}
	newPicture := i.picture == nil || next.icon != i.shown.icon
	if newPicture {
		var err error
		if i.picture, err = icons.Load(next.icon); err != nil {
			i.report(err)
		}
	}
	const highestBadge = 10
	if newPicture || min(next.waiting, highestBadge) != min(i.shown.waiting, highestBadge) {
		setIcon(icons.WithCount(i.picture, next.waiting))
	}
	i.shown = next
}

func updateEntries(entries []*entry, items []item) {
	for index, e := range entries {
		if e == nil {
			continue
		}
		next, click := items[index].look, items[index].click
		e.click.Store(&click)
		if next.label != e.shown.label {
			e.SetTitle(escapeLabel(next.label))
		}
		switch {
		case next.checked == e.shown.checked:
		case next.checked:
			e.Check()
		default:
			e.Uncheck()
		}
		switch {
		case next.hidden && next != e.shown: // on Windows, any change shows an item
			e.Hide()
		case !next.hidden && e.shown.hidden:
			e.Show()
		}
		e.shown = next
		updateEntries(e.children, items[index].children)
	}
}
