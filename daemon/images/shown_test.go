package images

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/config"
	"traybridge/internal/question"
	"traybridge/internal/testimage"
)

func showOnce(t *testing.T, request question.Request, source string) ([]byte, error) {
	t.Helper()
	path, err := newLibrary(t).show(t.Context(), &request, source, config.Defaults().Images, nil)
	if err != nil {
		return nil, err
	}
	return readFile(t, path), nil
}

func TestEverySpellingOfALocalImage(t *testing.T) {
	home, want := t.TempDir(), redPNG(t)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	project := filepath.Join(home, "shop")
	path := writeFile(t, filepath.Join(project, "out", "a b.png"), want)
	inURL := filepath.ToSlash(path)
	writeFile(t, filepath.Join(project, "100%.png"), want)
	for _, source := range []string{
		path, "out/a b.png", "./out/a%20b.png", "~/shop/out/a b.png", "100%.png",
		"file://" + inURL, "FILE://localhost" + strings.ReplaceAll(inURL, " ", "%20"),
		"data:image/png;base64," + base64.StdEncoding.EncodeToString(want),
		"data:;BASE64,\n" + base64.RawURLEncoding.EncodeToString(want),
	} {
		if got, err := showOnce(t, question.Request{Project: project}, source); !bytes.Equal(got, want) {
			t.Errorf("%.40s: %v", source, err)
		}
	}
}

func TestOnlyRealImagesAreRead(t *testing.T) {
	project := t.TempDir()
	writeFile(t, filepath.Join(project, "notes.png"), []byte("a password"))
	writeFile(t, filepath.Join(project, "logo.svg"), []byte("<svg/>"))
	writeFile(t, filepath.Join(project, "vast.png"), claiming(20000, 20000))
	must(t, os.Truncate(writeFile(t, filepath.Join(project, "heavy.png"), redPNG(t)), question.MaxImageBytes+1))
	for source, key := range map[string]string{
		"notes.png": "images.not_an_image", "logo.svg": "images.not_an_image", "vast.png": "images.too_many_pixels",
		"heavy.png": "images.too_large", "gone.png": "images.missing", ".": "images.not_a_file",
		"ftp://example.invalid/a.png": "images.bad_address", "file://server/share/a.png": "images.bad_address",
	} {
		_, err := showOnce(t, question.Request{Project: project}, source)
		wantError(t, err, key, source[strings.LastIndexAny(source, "./")+1:])
	}
	own := writeFile(t, filepath.Join(project, "own.png"), redPNG(t))
	for _, source := range []string{own, "own.png", "file://" + own} {
		_, err := showOnce(t, question.Request{Project: project, Remote: true}, source)
		wantError(t, err, "images.not_local", "own.png")
	}
}

func TestFileURLsOnWindows(t *testing.T) {
	for source, want := range map[string]string{"file:///C:/a%20b.png": "C:/a b.png", `file://C:\a.png`: `C:\a.png`, "file://server/a.png": ""} {
		if got := fileURLPath("windows", source); got != want {
			t.Errorf("%s: %q, want %q", source, got, want)
		}
	}
}

func TestAdmitMovesDataURLsOutOfTheQuestion(t *testing.T) {
	l, want := newLibrary(t), testimage.PNG(t, testimage.Noise(100, 100))
	url := "data:image/png;base64," + base64.StdEncoding.EncodeToString(want)
	request := question.Request{
		ID: "../q", Remote: true, Summary: "See ![the chart](" + url + ").",
		Images: []string{url, "data:image/png;base64," + strings.Repeat("QUJD", 1000), "a.png"},
	}
	l.Admit(&request)
	if size := len(request.Summary) + len(strings.Join(request.Images, "")); size > 200 || request.Images[2] != "a.png" {
		t.Fatalf("%d bytes are left: %.200q", size, request.Images)
	}
	showAt := func(request question.Request, list string, index int) (string, error) {
		source, err := sourceAt(&request, list, index)
		if err != nil {
			return "", err
		}
		return l.show(t.Context(), &request, source, config.Images{}, nil)
	}
	for _, list := range []string{"summary", "message"} {
		path, err := showAt(request, list, 0)
		if must(t, err); !bytes.Equal(readFile(t, path), want) {
			t.Errorf("%s: other bytes", list)
		}
	}
	_, err := showAt(request, "message", 1)
	wantError(t, err, "images.not_an_image", "data:")
	_, err = showAt(request, "message", 3)
	wantError(t, err, "images.gone", "")
	_, err = showAt(question.Request{ID: "other", Images: request.Images}, "message", 0)
	wantError(t, err, "images.gone", "")
	_, err = showAt(question.Request{Summary: strings.Repeat("![](a.png) ", 21)}, "summary", 20)
	wantError(t, err, "images.too_many", "20")
}
