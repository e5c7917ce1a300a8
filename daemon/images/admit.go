package images

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"traybridge/daemon/markdown"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	// storedScheme stands in for a data: URL. A digest follows, or why there is none.
	storedScheme   = "stored:"
	storedTooLarge = storedScheme + "too-large"
	storedInvalid  = storedScheme + "invalid"
	storedTooMany  = storedScheme + "too-many"
	// A data: URL this short may as well stay in the question.
	shortDataURL = 1024
)

// Admit moves the data: URLs of a request, in Images and in Summary, into files, so
// that the store stays small. It decodes no image, and reads no file and no address.
func (l *Library) Admit(request *question.Request) {
	if len(request.Images) > question.MaxImages {
		return // the queue refuses it
	}
	request.Images = slices.Clone(request.Images)
	for i, source := range request.Images {
		if isLongDataURL(source) {
			request.Images[i] = l.store(request.ID, source)
		}
	}
	if len(request.Summary) <= shortDataURL || !strings.Contains(request.Summary, "data:") {
		return
	}
	var replacements [][2]string
	for i, source := range markdown.Images(request.Summary) {
		switch {
		case !isLongDataURL(source):
		case len(request.Images)+i >= question.MaxImages:
			replacements = append(replacements, [2]string{source, storedTooMany})
		default:
			replacements = append(replacements, [2]string{source, l.store(request.ID, source)})
		}
	}
	request.Summary = replaceLongestFirst(request.Summary, replacements)
}

// replaceLongestFirst keeps one URL that starts with another whole.
func replaceLongestFirst(text string, replacements [][2]string) string {
	slices.SortStableFunc(replacements, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
	for _, replacement := range replacements[:min(len(replacements), 10*question.MaxImages)] {
		text = strings.ReplaceAll(text, replacement[0], replacement[1])
	}
	return text
}

func hasScheme(source, scheme string) bool {
	return len(source) >= len(scheme) && strings.EqualFold(source[:len(scheme)], scheme)
}

func isLongDataURL(source string) bool {
	return len(source) > shortDataURL && hasScheme(strings.TrimSpace(source), "data:")
}

func (l *Library) store(questionID, dataURL string) string {
	content, err := dataReader(strings.TrimSpace(dataURL))
	reference := storedScheme + digest(dataURL)
	if err == nil {
		err = l.keepShown(l.shownPath(questionID, reference), "data:", content, question.MaxImageBytes)
	}
	switch {
	case err == nil:
		return reference
	case i18n.HasKey(err, "images.too_large"):
		return storedTooLarge
	case i18n.HasKey(err, "images.not_saved"):
		slog.Warn("cannot save an agent's image", "error", err)
	}
	return storedInvalid
}

// dataReader accepts what models really write: line breaks, no padding, the URL-safe alphabet.
func dataReader(dataURL string) (io.Reader, error) {
	header, payload, _ := strings.Cut(dataURL, ",")
	payload, err := url.PathUnescape(payload)
	if err != nil {
		return nil, i18n.NewError("images.not_an_image", "name", "data:")
	}
	if !strings.HasSuffix(strings.ToLower(header), "base64") {
		return strings.NewReader(payload), nil
	}
	payload = strings.Map(func(r rune) rune {
		switch {
		case r == '-':
			return '+'
		case r == '_':
			return '/'
		case r == '=' || unicode.IsSpace(r):
			return -1
		}
		return r
	}, payload)
	return base64.NewDecoder(base64.RawStdEncoding, strings.NewReader(payload)), nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// shownFolderOf hashes the id, which the asker chose.
func (l *Library) shownFolderOf(questionID string) string {
	return filepath.Join(l.dir, shownFolder, digest(questionID))
}

func (l *Library) shownPath(questionID, source string) string {
	return filepath.Join(l.shownFolderOf(questionID), digest(source))
}

// keepShown saves content at path if its header is that of an image within the limits.
func (l *Library) keepShown(path, name string, content io.Reader, limit int64) error {
	content, err := requireImage(name, content)
	if err != nil {
		return err
	}
	defer l.folders.lock(path)()
	incoming := path + incomingFile
	defer os.Remove(incoming)
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = receive(incoming, name, content, limit)
	}
	if err == nil {
		err = checkHeader(incoming, name)
	}
	if err == nil {
		err = os.Rename(incoming, path)
	}
	if err != nil {
		return saveError(name, err)
	}
	l.changed.Fire()
	return nil
}
