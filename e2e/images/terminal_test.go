// Package images follows pictures from the human to the agent, and back.
package images

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"traybridge/e2e/harness"
	"traybridge/internal/question"
	"traybridge/internal/testimage"
)

var (
	white = color.RGBA{255, 255, 255, 255}
	green = color.RGBA{0, 255, 0, 255}
	cyan  = color.RGBA{0, 255, 255, 255}
)

func save(app *harness.App, name string, data []byte) string {
	path := filepath.Join(app.Project, name)
	harness.Must(app.T, os.WriteFile(path, data, 0o600))
	return path
}

func load(t testing.TB, path string) image.Image {
	t.Helper()
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	picture, _ := testimage.Decode(t, data)
	return picture
}

// blocks checks what holds for every result, and returns its n images.
func blocks(t testing.TB, result harness.Result, n int) (pictures []image.Image) {
	t.Helper()
	if len(result.Images) != n || result.Bytes >= question.MaxResultBytes {
		t.Fatalf("%d images in %d bytes, want %d: %.500s", len(result.Images), result.Bytes, n, result.Text)
	}
	for _, block := range result.Images {
		picture, format := testimage.Decode(t, block.Data)
		if size := picture.Bounds().Size(); block.MIMEType != "image/"+format || max(size.X, size.Y) > 2000 {
			t.Errorf("a %s of %v sent as %s", format, size, block.MIMEType)
		}
		pictures = append(pictures, picture)
	}
	return pictures
}

func TestAwkwardFilesNeverCostTheText(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	call := app.Shim("cursor").Ask("What do you see?")
	svg := save(app, "logo.svg", []byte("<svg/>"))
	save(app, "tall.png", testimage.PNG(t, testimage.Flat(120, 9000, white)))
	save(app, "photo.png", testimage.JPEG(t, testimage.Flat(300, 200, green)))
	save(app, "empty.png", nil)
	output := app.Try("answer", app.WaitOpen(1)[0].ID, "these", "--attach", "logo.svg", "--attach", "tall.png", "--attach", "photo.png", "--attach", "empty.png")

	result := call.Result()
	if result.Feedback != "these" || len(result.Attachments) != 3 || result.Attachments[0] != svg || filepath.Base(result.Attachments[2]) != "photo.jpg" {
		t.Fatal(result.Text)
	}
	if photo := blocks(t, result, 1)[0]; !testimage.Near(photo.At(10, 10), green, 4) {
		t.Errorf("the photo is %v", photo.At(10, 10))
	}
	if !strings.Contains(output.Stderr, "empty.png") || !strings.Contains(result.Next, "path") {
		t.Errorf("the human was told %q and the agent %q", output.Stderr, result.Next)
	}
}

func TestALongReplyLeavesLessRoomForImages(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	call := app.Shim("cursor").Ask("Anything else?")
	save(app, "noise.png", testimage.PNG(t, testimage.Noise(450, 450)))
	text := strings.Repeat(`"<`, 50_000)
	harness.Receive(t, "answer", app.Start(text, "answer", app.WaitOpen(1)[0].ID, "-", "--attach", "noise.png"))
	result := call.Result()
	if blocks(t, result, 1); result.Feedback != text {
		t.Error("the text changed")
	}
}

func TestImagesOutliveARestartAndGoOnlyOnceCollected(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	shim, data := app.Shim("cursor"), testimage.PNG(t, testimage.Editor(t, 640, 360))
	id := shim.Feedback(harness.Args{"summary": "Like this?", "timeout": 1}).Result().QuestionID
	own := save(app, "editor.png", data)
	app.Run("answer", id, "no, so", "--attach", own)
	if output := app.Run("clean", "--all"); !strings.Contains(output, "Kept one file") {
		t.Errorf("cleaning before the agent has collected: %s", output)
	}

	first := shim.Feedback(harness.Args{"question_id": id}).Result()
	blocks(t, first, 1)
	harness.Eventually(t, "the hand-over", func() bool { return app.History()[0].HandedOver })
	app.Run("config", "set", "images.inline", "false")
	app.Kill()
	if again := shim.Feedback(harness.Args{"question_id": id}).Result(); again.Text != first.Text || !reflect.DeepEqual(again.Images, first.Images) {
		t.Errorf("collected again: %d images, %s", len(again.Images), again.Text)
	}

	copied := first.Attachments[0]
	for _, step := range []struct {
		args, says string
		deletes    bool
	}{
		{"", "Nothing to delete", false}, {"--days 1", "Nothing to delete", false}, {"--all --dry-run", copied, false}, {"--all", "Deleted one file", true},
	} {
		output := app.Run(strings.Fields("clean " + step.args)...)
		if _, err := os.Stat(copied); !strings.Contains(output, step.says) || os.IsNotExist(err) != step.deletes {
			t.Errorf("clean %s: %s (%v)", step.args, output, err)
		}
	}
	if after, _ := os.ReadFile(own); !bytes.Equal(after, data) {
		t.Error("the user's own file changed")
	}
	if output := app.Try("clean", "--days", "-1"); output.Code == 0 || !strings.Contains(output.Stderr, "-1") {
		t.Errorf("negative days: %+v", output)
	}
}
