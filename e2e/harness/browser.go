package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// ChromiumFlags keep a test's browser off the network and out of the user's keyring.
func ChromiumFlags() []string {
	flags := []string{
		"disable-gpu", "disable-quic", "no-first-run", "no-default-browser-check",
		"disable-background-networking", "disable-component-update", "disable-sync",
		// Each window would otherwise load two pages for its address bar, and start a spare process.
		"disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,Translate",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "no-sandbox")
	}
	return flags
}

// StartChromium starts a browser with ChromiumFlags. stop also removes its profile.
func StartChromium(options ...chromedp.ExecAllocatorOption) (browser context.Context, stop func(), err error) {
	options = append(options, chromedp.ExecPath("chromium"))
	for _, flag := range ChromiumFlags() {
		if name, value, found := strings.Cut(flag, "="); found {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ = chromedp.NewContext(allocator)
	return browser, func() { _ = chromedp.Cancel(browser); release() }, chromedp.Do(browser)
}

var closeBrowser = func() {}

// sharedBrowser is started once for all the tests of a package.
var sharedBrowser = sync.OnceValues(func() (browser context.Context, err error) {
	browser, closeBrowser, err = StartChromium(append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("mute-audio", true))...)
	return browser, err
})

// CloseBrowser is for TestMain, after the tests.
func CloseBrowser() { closeBrowser() }

// Page is a window of headless Chromium. An uncaught exception or a breach of the
// content security policy fails its test.
type Page struct {
	T testing.TB
	// Context is for chromedp's own actions.
	Context context.Context
	// Close closes the window.
	Close func()
}

// OpenPage opens an address in a profile of its own, 1100×720.
func OpenPage(t testing.TB, url string) *Page {
	t.Helper()
	Need(t, "chromium")
	browser, err := sharedBrowser()
	Must(t, err)
	profile, err := chromedp.CallBrowser(browser, cdp.Command[Args, struct {
		ID cdp.BrowserContextID `json:"browserContextId"`
	}]{Method: "Target.createBrowserContext"}, Args{})
	Must(t, err)
	t.Cleanup(func() {
		_, _ = chromedp.CallBrowser(browser, command("Target.disposeBrowserContext"), Args{"browserContextId": profile.ID})
	})
	_, err = chromedp.CallBrowser(browser, command("Browser.grantPermissions"),
		Args{"browserContextId": profile.ID, "permissions": []string{"clipboardReadWrite", "clipboardSanitizedWrite"}})
	Must(t, err)
	return openWindow(t, profile.ID, url)
}

// OpenInbox returns the app's inbox, signed in and connected. target is as for `traybridge open`.
func (a *App) OpenInbox(target ...string) *Page {
	a.T.Helper()
	page := OpenPage(a.T, strings.TrimSpace(a.Run(append([]string{"open", "--print"}, target...)...)))
	page.WaitFor(`[data-connection=online]`)
	return page
}

// NewWindow opens an address in another window of the same profile.
func (p *Page) NewWindow(url string) *Page {
	p.T.Helper()
	return openWindow(p.T, chromedp.FromContext(p.Context).BrowserContextID, url)
}

func openWindow(t testing.TB, profile cdp.BrowserContextID, url string) *Page {
	t.Helper()
	browser, _ := sharedBrowser()
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithExistingBrowserContext(profile))
	Must(t, chromedp.Do(ctx))
	console, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range console {
			if err != nil {
				return
			}
			if message.IsException() || strings.Contains(message.Text, "Content Security Policy") {
				t.Errorf("in the page: %s (%s:%d)", message.Text, message.URL, message.Line+1)
			}
		}
	}()
	p := &Page{T: t, Context: ctx, Close: func() { cancel(); <-done }}
	t.Cleanup(p.Close)
	// chromedp has each request and style sheet reported, which slows every load.
	p.Call("Network.disable", Args{})
	p.Call("CSS.disable", Args{})
	p.Resize(1100, 720)
	p.Call("Emulation.setFocusEmulationEnabled", Args{"enabled": true})
	p.Do(chromedp.Navigate(url))
	return p
}

func command(method string) cdp.Command[Args, map[string]any] {
	return cdp.Command[Args, map[string]any]{Method: method}
}

// Do runs chromedp's actions.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.T.Helper()
	ctx, cancel := context.WithTimeout(p.Context, Patience)
	defer cancel()
	Must(p.T, chromedp.Do(ctx, actions...))
}

// Call sends any command of the DevTools protocol.
func (p *Page) Call(method string, params Args) map[string]any {
	p.T.Helper()
	ctx, cancel := context.WithTimeout(p.Context, Patience)
	defer cancel()
	result, err := chromedp.Call(ctx, command(method), params)
	Must(p.T, err)
	return result
}

// script fills each %s of a JavaScript expression with an argument, as JSON.
func script(expression string, args []any) string {
	if len(args) == 0 {
		return expression
	}
	literals := make([]any, len(args))
	for i, arg := range args {
		literal, _ := json.Marshal(arg)
		literals[i] = literal
	}
	return fmt.Sprintf(expression, literals...)
}

func (p *Page) try(expression string) (any, error) {
	ctx, cancel := context.WithTimeout(p.Context, Patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[any]("(async () => (await ("+expression+")) ?? null)()", chromedp.EvalAwaitPromise))
}

// Eval returns the value of a JavaScript expression, which may await. Each %s stands for an argument.
func (p *Page) Eval(expression string, args ...any) any {
	p.T.Helper()
	value, err := p.try(script(expression, args))
	Must(p.T, err)
	return value
}

// Until waits for an expression, as Eval takes it, to be truthy. It lasts through a reload.
func (p *Page) Until(expression string, args ...any) {
	p.T.Helper()
	expression = script(expression, args)
	for giveUp := time.Now().Add(Patience); ; time.Sleep(10 * time.Millisecond) {
		met, err := p.try("Boolean(await (" + expression + "))")
		if met == true {
			return
		}
		if time.Now().After(giveUp) {
			shown, _ := p.try("document.body.innerText.slice(0, 3000)")
			p.T.Fatalf("gave up waiting for %.500s (%v); the page shows:\n%v", expression, err, shown)
		}
	}
}

// matching finds the first element that can be seen and used, and has some text.
const matching = `[...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && !e.closest('[inert]') && ` +
	`(e.textContent + ' ' + (e.ariaLabel ?? '')).includes(%s))`

// WaitFor waits until an element can be seen, with some text in it or in its label if that is given.
func (p *Page) WaitFor(selector string, text ...string) {
	p.T.Helper()
	p.Until(matching, selector, strings.Join(text, " "))
}

// WaitGone waits until WaitFor would no longer succeed.
func (p *Page) WaitGone(selector string, text ...string) {
	p.T.Helper()
	p.Until("!"+matching, selector, strings.Join(text, " "))
}

// Text waits for an element and returns what it shows, or a control's value.
func (p *Page) Text(selector string) string {
	p.T.Helper()
	p.WaitFor(selector)
	return p.Eval("((e) => e.matches('input, textarea, select') ? e.value : e.innerText)("+matching+")", selector, "").(string)
}

// Screenshot writes a PNG.
func (p *Page) Screenshot(path string) {
	p.T.Helper()
	picture, err := chromedp.Run(p.Context, chromedp.CaptureScreenshot())
	Must(p.T, err)
	Must(p.T, os.WriteFile(path, picture, 0o600))
}

// Resize sets the size of the page.
func (p *Page) Resize(width, height int) {
	p.T.Helper()
	p.Call("Emulation.setDeviceMetricsOverride", Args{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

// Prefer sets the system's colour scheme: "light" or "dark".
func (p *Page) Prefer(scheme string) {
	p.T.Helper()
	p.Call("Emulation.setEmulatedMedia", Args{"features": []Args{{"name": "prefers-color-scheme", "value": scheme}}})
}

// Download runs start, and returns the name and content of the file that the page then saves.
func (p *Page) Download(start func()) (name string, content []byte) {
	p.T.Helper()
	dir := p.T.TempDir()
	_, err := chromedp.CallBrowser(p.Context, command("Browser.setDownloadBehavior"),
		Args{"behavior": "allow", "downloadPath": dir, "browserContextId": chromedp.FromContext(p.Context).BrowserContextID})
	Must(p.T, err)
	start()
	Eventually(p.T, "a download", func() bool {
		entries, _ := os.ReadDir(dir)
		if len(entries) != 1 || strings.HasPrefix(entries[0].Name(), ".") || strings.HasSuffix(entries[0].Name(), ".crdownload") {
			return false
		}
		name = entries[0].Name()
		content, _ = os.ReadFile(filepath.Join(dir, name))
		return len(content) > 0
	})
	return name, content
}

// Reload returns once the page has loaded again.
func (p *Page) Reload() {
	p.T.Helper()
	p.Do(chromedp.Reload())
}
