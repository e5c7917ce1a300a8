package images

import (
	"image/color"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/jezek/xgb/xproto"

	"traybridge/e2e/harness"
	"traybridge/internal/testimage"
)

func TestOnADesktopAScreenshotLacksOurWindowAndAPastedFileKeepsItsPath(t *testing.T) {
	t.Parallel()
	harness.Need(t, "chromium", "xclip")
	desk := harness.NewDesktop(t)
	root := xproto.Setup(desk.X).DefaultScreen(desk.X).Root
	xproto.ChangeWindowAttributes(desk.X, root, xproto.CwBackPixel, []uint32{0x336699})
	harness.Must(t, xproto.ClearAreaChecked(desk.X, false, root, 0, 0, 0, 0).Check())
	app := harness.New(t, desk.Env...).Configure("{popup: never, notifications: false}")
	call := app.Shim("cursor", "--max-wait", "5m").Ask("What do you see?")
	app.WaitOpen(1)

	in := inbox{openOnDesktop(desk, strings.TrimSpace(app.Run("open", "--print"))), app, call}
	window := desk.WaitWindow("Inbox")
	in.WaitFor("[data-connection=online]")
	harness.Eventually(t, "the inbox to have the focus", window.Active)
	in.Click("[aria-label=Reply]")
	in.Until("document.hasFocus()")

	log := save(app, "build log.txt", []byte("failed"))
	list := save(app, "list", []byte((&url.URL{Scheme: "file", Path: log}).String()+"\r\n"))
	desk.Launch("xclip", "-quiet", "-selection", "clipboard", "-target", "text/uri-list", list)
	harness.Eventually(t, "the clipboard", func() bool {
		return desk.Command("xclip", "-selection", "clipboard", "-target", "TARGETS", "-out").Run() == nil
	})
	desk.Xdotool("key", "ctrl+v")
	in.WaitFor(".images-tile", "build log.txt")

	in.Click("button", "Take a screenshot")
	in.WaitFor(".annotator-size", "1366 × 768")
	harness.Eventually(t, "the inbox to come back", window.Active)
	in.Until("document.hasFocus()")
	desk.Xdotool("key", "h")
	in.WaitFor("[aria-pressed=true]", "Cover")
	if saved := in.savedFiles(); len(saved) > 0 {
		t.Errorf("saved before the user could cover anything: %v", saved)
	}
	result := annotator{inbox: in}.saveAndSend()
	if result.Attachments[0] != log {
		t.Errorf("a pasted file came as %s, not by its real path", result.Attachments[0])
	}
	screen := blocks(t, result, 1)[0]
	if background := testimage.Count(screen, color.RGBA{0x33, 0x66, 0x99, 0xff}, 0); background != 1366*768 {
		t.Errorf("%d of %d pixels are the desktop's", background, 1366*768)
	}
}

// openOnDesktop opens an address in a window that the window manager can minimise.
func openOnDesktop(desk *harness.Desktop, address string) *harness.Page {
	browser, stop, err := harness.StartChromium(chromedp.NoInheritEnv, chromedp.Env(desk.Command("chromium").Env...))
	desk.T.Cleanup(stop)
	harness.Must(desk.T, err)
	harness.Must(desk.T, chromedp.Do(browser, chromedp.Navigate(address)))
	return &harness.Page{T: desk.T, Context: browser}
}
