package tray

import (
	"cmp"

	"traybridge/daemon/markdown"
	"traybridge/internal/columns"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	questionSlots  = 12
	excerptColumns = 50
	oldImageDays   = 7
)

// view is all that the tray shows. Its items always have the same shape: a panel
// loses clicks when items are added or removed, so they are only hidden.
type view struct {
	waiting int
	tooltip string
	// icon is the path of a custom icon, or empty.
	icon  string
	items []item
}

type item struct {
	look
	separator, checkBox bool
	// click is nil for an item that is only read.
	click    func() error
	children []item
}

type look struct {
	label           string
	hidden, checked bool
}

func (t *tray) view() view {
	settings := t.Settings.Get()
	language := settings.Lang()
	var open []*question.Question
	for _, asked := range t.Queue.Open() {
		if asked.Announced() {
			open = append(open, asked)
		}
	}
	heading := language.T("tray.none")
	shown := view{waiting: len(open), icon: settings.Icon}
	if len(open) > 0 {
		heading = language.T("tray.waiting", "n", len(open))
		shown.icon = cmp.Or(open[0].Overrides.Icon, shown.icon)
	}
	shown.tooltip = "traybridge: " + heading

	inbox := func(label, target string) item {
		return item{label: label, click: func() error { return t.OpenInbox(target) }}
	}
	more := inbox(language.T("tray.more", "count", max(0, len(open)-questionSlots)), "")
	more.hidden = len(open) <= questionSlots
	line := item{separator: true}

	shown.items = append([]item{{label: heading}}, t.questions(open, language)...)
	shown.items = append(shown.items, more, line,
		inbox(language.T("popup.inbox"), ""),
		inbox(language.T("tray.history"), "history"),
		inbox(language.T("tray.settings"), "settings"),
		line,
		checkBox(language.T("tray.pause_popups"), t.PausePopups),
		checkBox(language.T("tray.pause_rules"), t.PauseRules),
		checkBox(language.T("tray.autostart"), t.StartAtLogin),
		t.languages(settings.Language, language),
		t.images(language),
		line,
		item{label: language.T("tray.quit"), click: func() error { t.Quit(); return nil }},
	)
	return shown
}

func (t *tray) questions(open []*question.Question, language i18n.Language) []item {
	slots := make([]item, questionSlots)
	for i := range slots {
		if slots[i].hidden = i >= len(open); slots[i].hidden {
			continue
		}
		asked := open[i]
		slots[i].label = asked.Origin() + ": " + columns.Cut(markdown.Excerpt(asked.Summary, excerptColumns), excerptColumns)
		if !asked.WantsAttention() {
			slots[i].label = language.T("tray.stopped", "question", slots[i].label)
		}
		id := asked.ID
		slots[i].click = func() error { t.OpenQuestion(id); return nil }
	}
	return slots
}

func checkBox(label string, state Switch) item {
	return item{label: label, checked: state.Get(), checkBox: true, click: func() error { return state.Set(!state.Get()) }}
}

func (t *tray) languages(chosen string, language i18n.Language) item {
	choice := func(label, value string) item {
		return item{
			label: label, checked: value == chosen, checkBox: true,
			click: func() error { return t.Settings.Set("language", value, "") },
		}
	}
	menu := item{label: language.T("tray.language"), children: []item{choice(language.T("tray.language.auto"), "auto")}}
	// Each is named in itself, so that anyone can find their own.
	names := map[i18n.Language]string{i18n.English: "English", i18n.Simplified: "简体中文", i18n.Traditional: "繁體中文"}
	for _, each := range i18n.Languages {
		menu.children = append(menu.children, choice(names[each], string(each)))
	}
	return menu
}

func (t *tray) images(language i18n.Language) item {
	outdated := t.imagesChanged == nil
	select {
	case <-t.imagesChanged:
		outdated = true
	default:
	}
	if outdated {
		t.imagesChanged = t.Images.Changed()
		t.imageCount, t.imageSize = t.Images.Usage()
	}
	clean := func(label string, days int) item {
		return item{label: label, click: func() error {
			report, err := t.Images.Clean(days)
			if err == nil {
				t.Notice("traybridge", report, report)
			}
			return err
		}}
	}
	return item{label: language.T("tray.images", "n", t.imageCount, "size", t.imageSize), children: []item{
		{label: language.T("tray.images.delete")},
		clean(language.T("tray.images.old", "days", oldImageDays), oldImageDays),
		clean(language.T("tray.images.all"), 0),
	}}
}
