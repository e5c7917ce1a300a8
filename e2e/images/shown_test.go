package images

import (
	"encoding/base64"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"traybridge/e2e/harness"
	"traybridge/internal/testimage"
)

const shownWidths = `[...document.querySelectorAll('.images-picture img')].map((image) => image.naturalWidth).join() === %s`

func TestAnAgentsImagesAreShownOrSayWhyAndCanBeAnnotated(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	chart := save(app, "chart.png", testimage.PNG(t, testimage.Flat(500, 200, cyan)))
	save(app, "keys.png", []byte("a password"))
	inline := "data:image/png;base64," + base64.StdEncoding.EncodeToString(testimage.PNG(t, testimage.Noise(540, 540)))
	in := openQuestion(app, harness.Args{
		"summary":        "Over a megabyte: ![noise](" + inline + ")",
		"message_images": []string{"chart.png", "keys.png", "gone.png"},
	})
	in.Until(shownWidths, "540,500")
	in.WaitFor(".images-card", "keys.png is not a PNG")
	in.WaitFor(".images-card", "gone.png does not exist")

	harness.Must(t, os.Remove(chart))
	in.Reload()
	in.Until(shownWidths, "540,500")
	a := in.annotate("chart.png", image.Pt(500, 200))
	a.drag("Rectangle", 20, 20, 120, 100)
	wantColours(t, blocks(t, a.saveAndSend(), 1)[0], map[image.Point]color.RGBA{{70, 20}: redInk, {70, 60}: cyan})
}

func TestAWebImageWaitsForAClickAndHoldsNothingUp(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	picture := testimage.PNG(t, testimage.Flat(70, 40, green))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path == "/stalls" {
			<-r.Context().Done()
		}
		_, _ = w.Write(picture)
	}))
	t.Cleanup(site.Close)
	app := harness.New(t).Configure("images: {remote: always, remote_timeout: 5m}")
	in := openQuestion(app, harness.Args{"summary": "![chart](" + site.URL + "/a.png?carried=out) ![slow](" + site.URL + "/stalls)"})
	in.WaitFor(".images-card", "leads to "+strings.TrimPrefix(site.URL, "http://"))
	in.WaitFor(".images-card", "carried=out")
	in.WaitFor(".images-card", "/stalls")
	if requests.Load() > 0 {
		t.Fatal("loaded without a click")
	}
	in.Click("button", "Load image")
	in.Until(shownWidths, "70")
	in.Click("button", "Load image")
	harness.Eventually(t, "the second request", func() bool { return requests.Load() == 2 })
	in.send("fine")
}

func TestAnnotatingStopsAnAutoReply(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	save(app, "chart.png", testimage.PNG(t, testimage.Flat(500, 200, cyan)))
	harness.Must(t, os.WriteFile(filepath.Join(app.Dirs.Config, "auto_reply_loop.txt"), []byte("600|go on\n"), 0o600))
	in := openQuestion(app, harness.Args{"summary": "![chart](chart.png)"})
	in.WaitFor("[role=timer]")
	in.annotate("chart.png", image.Pt(500, 200))
	in.WaitGone("[role=timer]")
}
