package images

import (
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"traybridge/e2e/harness"
	"traybridge/internal/testimage"
)

func TestMain(m *testing.M) {
	defer harness.CloseBrowser()
	m.Run()
}

// inbox is a window that shows one question.
type inbox struct {
	*harness.Page
	app  *harness.App
	call *harness.Call
}

func openQuestion(app *harness.App, arguments harness.Args) inbox {
	page := app.OpenInbox() // first, or the call would come back early for want of a human
	call := app.Shim("cursor", "--max-wait", "5m").Feedback(arguments)
	page.WaitFor("button", "Attach files")
	return inbox{page, app, call}
}

func newInbox(t testing.TB) inbox {
	return openQuestion(harness.New(t), harness.Args{"summary": "What is wrong?"})
}

// paste returns before the file has arrived.
func (in inbox) paste(name string, content []byte) {
	in.Eval(`((data) => {
		data.items.add(new File([Uint8Array.from(atob(%s ?? ''), (c) => c.charCodeAt(0))], %s));
		document.activeElement.dispatchEvent(new ClipboardEvent('paste', {clipboardData: data, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, content, name)
}

func (in inbox) drop(files ...string) {
	data := harness.Args{"dragOperationsMask": 1, "items": []any{}, "files": files}
	for _, step := range []string{"dragEnter", "dragOver", "drop"} {
		in.Call("Input.dispatchDragEvent", harness.Args{"type": step, "x": 700, "y": 250, "data": data})
	}
}

func (in inbox) send(text string) harness.Result {
	in.T.Helper()
	in.Fill("[aria-label=Reply]", text)
	in.Press("Ctrl+Enter")
	result := in.call.Result()
	if result.Feedback != text {
		in.T.Fatalf("the text did not arrive: %s", result.Text)
	}
	return result
}

func (in inbox) savedFiles() (paths []string) {
	_ = filepath.Walk(filepath.Join(in.app.Dirs.Data, "images", "attached"), func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func names(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

func TestSendWaitsForAPasted4KScreenshotAndNotForABadOne(t *testing.T) {
	t.Parallel()
	in := newInbox(t)
	screenshot := testimage.Flat(3840, 2160, white)
	testimage.Fill(screenshot, screenshot.Rect.Inset(960), green)
	in.paste("image.png", testimage.PNG(t, screenshot))
	in.paste("broken.png", []byte("\x89PNG\r\n\x1a\n and no more"))
	result := in.send("this")
	block := blocks(t, result, 1)[0]
	if len(result.Attachments) != 1 || block.Bounds().Dx() != 2000 || !testimage.Near(block.At(1000, 560), green, 0) {
		t.Fatalf("%v: %s", block.Bounds(), result.Text)
	}
	if copied := load(t, result.Attachments[0]); copied.Bounds() != screenshot.Rect {
		t.Errorf("the saved copy is %v", copied.Bounds())
	}
	in.WaitFor("body", "broken.png is damaged")
}

func TestDroppedAndPickedFilesArePartOfTheDraft(t *testing.T) {
	t.Parallel()
	in := newInbox(t)
	log, picked := save(in.app, "build log.txt", []byte("failed")), save(in.app, "picked.png", testimage.PNG(t, testimage.Flat(60, 40, cyan)))
	in.drop(save(in.app, "dropped.png", testimage.PNG(t, testimage.Flat(60, 40, green))), save(in.app, "notes.txt", []byte("notes")),
		save(in.app, "empty.png", nil))
	in.WaitFor("[role=alert]", "empty.png is empty")
	// Some browsers reveal the path. Chromium does not, so the event is made here.
	in.Eval(`((data) => {
		data.setData('text/uri-list', %s);
		document.body.dispatchEvent(new DragEvent('drop', {dataTransfer: data, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, (&url.URL{Scheme: "file", Path: log}).String())
	in.WaitFor(".images-tile", "build log.txt")
	input := in.Call("Runtime.evaluate", harness.Args{"expression": "document.querySelector('.composer-tools input[type=file]')"})
	in.Call("DOM.setFileInputFiles", harness.Args{"files": []string{picked}, "objectId": input["result"].(harness.Args)["objectId"]})
	in.Click("button", "Preview picked.png")
	in.WaitFor("dialog", "60 × 40")
	in.Press("Escape")

	in.Click("button", "Remove dropped.png")
	in.WaitGone("button", "Preview dropped.png")
	harness.Eventually(t, "the removed copy to go", func() bool { return !slices.Contains(names(in.savedFiles()), "dropped.png") })
	in.app.Run("restart")
	in.Reload()
	in.WaitFor(".images-thumbnail img")

	result := in.send("these")
	if got := strings.Join(names(result.Attachments), ", "); got != "notes.txt, build log.txt, picked.png" || result.Attachments[1] != log {
		t.Fatal(result.Text)
	}
	if notes, _ := os.ReadFile(result.Attachments[0]); string(notes) != "notes" || !testimage.Near(blocks(t, result, 1)[0].At(5, 5), cyan, 0) {
		t.Error("other contents arrived")
	}
}

func TestTheSizeIsChosenAndShownBesideTheReply(t *testing.T) {
	t.Parallel()
	in := newInbox(t)
	in.paste("editor.png", testimage.PNG(t, testimage.Editor(t, 1280, 720)))
	in.WaitFor(".images-delivery", "in all")
	in.Choose(".images-delivery select", "paths")
	in.WaitFor(".images-tile-size", "path only")
	in.Choose(".images-delivery select", "30")
	in.WaitFor(".images-delivery", "hard to read")
	var shown float64
	_, err := fmt.Sscan(in.Text(".images-tile-size"), &shown)
	harness.Must(t, err)
	result := in.send("smaller")
	blocks(t, result, 1)
	if sent := float64(len(result.Images[0].Data)) / 1000; sent > 30 || math.Abs(sent-shown) > 0.5 {
		t.Errorf("%v KB shown, %v KB sent", shown, sent)
	}

	settings := in.app.OpenInbox("settings")
	settings.WaitFor("[role=status]", "One temporary file")
	harness.Eventually(t, "the hand-over", func() bool { return in.app.History()[0].HandedOver })
	settings.Click("button", "Delete all")
	settings.Click("dialog button", "Delete all")
	settings.WaitFor("[role=status]", "no temporary files")
}

func TestAFileThatTheConnectionLostIsNamed(t *testing.T) {
	t.Parallel()
	in := newInbox(t)
	in.Call("Network.enable", harness.Args{})
	in.Call("Network.setBlockedURLs", harness.Args{"urls": []string{"*/attachments*"}})
	in.paste("shot.png", testimage.PNG(t, testimage.Flat(60, 40, green)))
	in.WaitFor("[role=alert]", "shot.png was not attached")
}
