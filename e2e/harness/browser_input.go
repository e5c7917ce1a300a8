package harness

import (
	"strings"

	"github.com/chromedp/chromedp"
)

// Click clicks with the mouse on the element that WaitFor would find.
func (p *Page) Click(selector string, text ...string) {
	p.T.Helper()
	x, y := p.Centre(selector, text...)
	p.Do(chromedp.MouseClickXY(x, y))
}

// Centre scrolls to the element that WaitFor would find, and returns its middle once nothing covers it.
func (p *Page) Centre(selector string, text ...string) (x, y float64) {
	p.T.Helper()
	var point []any
	Eventually(p.T, selector+" to be in reach", func() bool {
		p.WaitFor(selector, text...)
		point, _ = p.Eval(`((e) => {
			if (!e) return null;
			e.scrollIntoViewIfNeeded();
			const box = e.getBoundingClientRect(), point = [box.x + box.width / 2, box.y + box.height / 2];
			return e.contains(document.elementFromPoint(...point)) ? point : e.scrollIntoView({block: 'center'});
		})(`+matching+`)`, selector, strings.Join(text, " ")).([]any)
		return point != nil
	})
	return point[0].(float64), point[1].(float64)
}

// Type enters text where the focus is, as a paste or an input method does.
func (p *Page) Type(text string) {
	p.T.Helper()
	p.Call("Input.insertText", Args{"text": text})
}

// Fill replaces what a field holds.
func (p *Page) Fill(selector, text string) {
	p.T.Helper()
	// Not by a click, which would miss if something above the field were still loading.
	p.Until(`((e) => (e?.focus(), e?.select(), e === document.activeElement))(`+matching+`)`, selector, "")
	if text == "" {
		p.Press("Backspace")
	} else {
		p.Type(text)
	}
}

// Choose picks the option of a select that has a value.
func (p *Page) Choose(selector, value string) {
	p.T.Helper()
	p.WaitFor(selector)
	p.Eval(`((e) => { e.value = %s; for (const type of ['input', 'change']) e.dispatchEvent(new Event(type, {bubbles: true})); })(`+matching+`)`,
		value, selector, "")
}

// Press presses keys one after another, such as "Ctrl+Enter", "Alt+Shift+1", "Escape" or "x".
func (p *Page) Press(keys ...string) {
	p.T.Helper()
	for _, key := range keys {
		event := KeyDown(key)
		p.Call("Input.dispatchKeyEvent", event)
		event["type"] = "keyUp"
		p.Call("Input.dispatchKeyEvent", event)
	}
}

// KeyDown is the Input.dispatchKeyEvent that Press starts with.
func KeyDown(keys string) Args {
	parts := strings.Split(keys, "+")
	key, modifiers := parts[len(parts)-1], 0
	for _, modifier := range parts[:len(parts)-1] {
		modifiers |= map[string]int{"Alt": 1, "Ctrl": 2, "Meta": 4, "Shift": 8}[modifier]
	}
	code, text := key, map[string]string{"Enter": "\r"}[key]
	number := map[string]int{
		"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
	}[key]
	if len(key) == 1 {
		text = key
		switch upper := strings.ToUpper(key); {
		case upper >= "A" && upper <= "Z":
			code, number = "Key"+upper, int(upper[0])
		case upper >= "0" && upper <= "9":
			code, number = "Digit"+upper, int(upper[0])
		case key == " ":
			code, number = "Space", ' '
		}
	}
	if modifiers&^8 != 0 {
		text = ""
	}
	return Args{"type": "keyDown", "key": key, "code": code, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": number}
}
