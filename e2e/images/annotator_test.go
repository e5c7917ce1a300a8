package images

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"testing"

	"traybridge/e2e/harness"
	"traybridge/internal/testimage"
)

var (
	black   = color.RGBA{0, 0, 0, 255}
	redInk  = color.RGBA{0xe5, 0x20, 0x2e, 255}
	blueInk = color.RGBA{0x1a, 0x73, 0xf2, 255}
)

// annotator is the open annotator. Its points are in the picture's pixels.
type annotator struct {
	inbox
	size image.Point
}

func (in inbox) annotate(name string, size image.Point) annotator {
	in.Click("button", "Annotate "+name)
	in.WaitFor(".annotator canvas")
	return annotator{in, size}
}

func (in inbox) pasteAndAnnotate(picture image.Image) annotator {
	in.paste("shot.png", testimage.PNG(in.T, picture))
	return in.annotate("shot.png", picture.Bounds().Size())
}

// onScreen holds while the whole picture is on show: centred, with a margin, and not enlarged.
func (a annotator) onScreen(point image.Point) harness.Args {
	return a.Eval(`((point, size) => {
		const box = document.querySelector('.annotator canvas').getBoundingClientRect();
		const scale = Math.min(1, (box.width - 40) / size.X, (box.height - 40) / size.Y);
		return {x: box.x + box.width / 2 + (point.X - size.X / 2) * scale, y: box.y + box.height / 2 + (point.Y - size.Y / 2) * scale};
	})(%s, %s)`, point, a.size).(harness.Args)
}

// drag takes pairs of x and y.
func (a annotator) drag(tool string, path ...int) {
	a.Click(".annotator button", tool)
	mouse := func(kind string, at int) {
		event := a.onScreen(image.Pt(path[at], path[at+1]))
		event["type"], event["button"], event["clickCount"] = kind, "left", 1
		a.Call("Input.dispatchMouseEvent", event)
	}
	mouse("mousePressed", 0)
	for at := 2; at < len(path); at += 2 {
		mouse("mouseMoved", at)
	}
	mouse("mouseReleased", len(path)-2)
}

func (a annotator) touch(kind string, fingers ...image.Point) {
	points := []harness.Args{}
	for id, finger := range fingers {
		points = append(points, a.onScreen(finger))
		points[id]["id"] = id
	}
	a.Call("Input.dispatchTouchEvent", harness.Args{"type": kind, "touchPoints": points})
}

func (a annotator) saveAndSend() harness.Result {
	a.T.Helper()
	a.Click(".annotator .primary")
	a.WaitGone(".annotator")
	return a.send("marked")
}

func wantColours(t *testing.T, picture image.Image, want map[image.Point]color.RGBA) {
	t.Helper()
	for point, colour := range want {
		if got := picture.At(point.X, point.Y); !testimage.Near(got, colour, 12) {
			t.Errorf("%v is %v, want %v", point, got, colour)
		}
	}
}

func TestEachToolReachesTheAgent(t *testing.T) {
	t.Parallel()
	a := newInbox(t).pasteAndAnnotate(testimage.Flat(800, 500, white))
	a.drag("Rectangle", 20, 20, 120, 100)
	a.drag("Arrow", 300, 60, 420, 60)
	a.drag("Pen", 500, 20, 500, 60, 500, 100, 540, 100, 580, 100)
	a.drag("Text", 20, 200)
	a.Type("HERE")
	a.Press("Enter", "5")
	a.Click(".annotator button", "Thick")
	a.drag("Ellipse", 150, 20, 250, 100)

	a.drag("Rectangle", 20, 300, 120, 400)
	a.Press("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z") // the ellipse is back, the rectangle is not
	a.drag("Cover", 300, 300, 340, 340)
	a.drag("Select", 320, 320, 420, 420)
	a.drag("Cover", 600, 300, 640, 340)
	a.drag("Select", 620, 320)
	a.Press("Delete")

	result := a.saveAndSend()
	for _, picture := range []image.Image{blocks(t, result, 1)[0], load(t, result.Attachments[0])} {
		wantColours(t, picture, map[image.Point]color.RGBA{
			{70, 20}: redInk, {70, 24}: white, {70, 60}: white, // rectangle
			{200, 20}: blueInk, {200, 23}: blueInk, {152, 22}: white, // thick ellipse
			{320, 60}: redInk, {404, 64}: redInk, {316, 65}: white, // arrow, with its head at the end
			{500, 40}: redInk, {560, 100}: redInk, {540, 60}: white, // pen
			{70, 300}: white, {320, 320}: white, {420, 420}: black, {620, 320}: white, // undone, moved, deleted
		})
		words := picture.(interface {
			SubImage(image.Rectangle) image.Image
		}).SubImage(image.Rect(15, 180, 110, 220))
		if ink := testimage.Count(words, redInk, 12); ink < 150 {
			t.Errorf("the text has %d pixels", ink)
		}
	}
}

func secretPicture(width, height int) *image.RGBA {
	picture := testimage.Flat(width, height, white)
	testimage.Fill(picture, image.Rect(400, 400, 600, 450), green)
	testimage.Fill(picture, image.Rect(0, 0, 100, 100), green)
	return picture
}

func wantNoSecret(t *testing.T, in inbox, result harness.Result) {
	t.Helper()
	contents := [][]byte{result.Images[0].Data}
	for _, path := range in.savedFiles() {
		data, err := os.ReadFile(path)
		harness.Must(t, err)
		contents = append(contents, data)
	}
	for _, data := range contents {
		if picture, _, err := image.Decode(bytes.NewReader(data)); err == nil && testimage.Count(picture, green, 100) > 0 {
			t.Errorf("a picture of %v holds the secret", picture.Bounds())
		}
	}
}

func TestWhatIsCoveredOrCroppedIsGoneEvenIfSendComesAtOnce(t *testing.T) {
	t.Parallel()
	a := newInbox(t).pasteAndAnnotate(secretPicture(2400, 500))
	a.drag("Cover", 390, 390, 610, 460)
	a.drag("Crop", 200, 200, 2440, 530)
	a.Eval(`['.annotator .primary', '.composer .primary'].forEach((button) => document.querySelector(button).click())`)
	result := a.call.Result()
	blocks(t, result, 1)
	wantNoSecret(t, a.inbox, result)
	copied := load(t, result.Attachments[0])
	if size := copied.Bounds().Size(); !size.In(image.Rect(2198, 298, 2203, 303)) {
		t.Errorf("the copy is %v, want the crop at full resolution", size)
	}
	wantColours(t, copied, map[image.Point]color.RGBA{{300, 225}: black, {1000, 250}: white})
}

func TestAFailedSaveKeepsTheDrawingAndHoldsSendBack(t *testing.T) {
	t.Parallel()
	a := newInbox(t).pasteAndAnnotate(secretPicture(800, 500))
	a.drag("Cover", -10, -10, 620, 460)
	a.Press("Escape")
	a.WaitFor("dialog.confirm", "nothing covered")
	a.Click("dialog.confirm button", "Cancel")
	a.Call("Network.enable", harness.Args{})
	a.Call("Network.setBlockedURLs", harness.Args{"urls": []string{"*conceals*"}})
	a.Eval(`['.annotator .primary', '.composer .primary'].forEach((button) => document.querySelector(button).click())`)
	a.WaitFor(".annotator [role=alert]")
	a.Call("Network.setBlockedURLs", harness.Args{"urls": []string{}})
	a.Press("Ctrl+Enter")
	a.WaitGone(".annotator")
	result := a.send("covered")
	blocks(t, result, 1)
	wantNoSecret(t, a.inbox, result)
}

func TestOneFingerDrawsAndTwoZoom(t *testing.T) {
	t.Parallel()
	a := newInbox(t).pasteAndAnnotate(testimage.Flat(800, 500, white))
	a.Call("Emulation.setTouchEmulationEnabled", harness.Args{"enabled": true, "maxTouchPoints": 2})
	a.touch("touchStart", image.Pt(100, 100))
	a.touch("touchMove", image.Pt(200, 200))
	a.touch("touchEnd")
	a.touch("touchStart", image.Pt(400, 300))
	a.touch("touchMove", image.Pt(440, 340))
	a.touch("touchStart", image.Pt(440, 340), image.Pt(540, 340))
	a.touch("touchMove", image.Pt(440, 340), image.Pt(640, 340))
	a.touch("touchEnd")
	a.WaitFor(".annotator-zoom", "200%")
	wantColours(t, blocks(t, a.saveAndSend(), 1)[0], map[image.Point]color.RGBA{{150, 100}: redInk, {420, 300}: white})
}
