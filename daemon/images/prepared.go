package images

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"

	"traybridge/internal/files"
)

const (
	factsFile     = "facts.json"
	thumbnailFile = "thumbnail"
	thumbnailSide = 320
)

// facts are what is known of a saved image without decoding it.
type facts struct {
	Size image.Point `json:"size"`
	Kind kind        `json:"kind"`
	// Sent is how it first went to the agent, which later settings must not change.
	Sent *Delivery `json:"sent,omitempty"`
}

// form is an image encoded for the agent.
type form struct {
	step
	bytes int
}

// saved is an attached image. Its methods need the lock of its folder.
type saved struct {
	library *Library
	path    string
	facts
}

func (s *saved) prepared(name string) string {
	return filepath.Join(filepath.Dir(s.path), preparedFolder, name)
}

func (l *Library) load(path string) (*saved, error) {
	s := &saved{library: l, path: path}
	data, err := os.ReadFile(s.prepared(factsFile))
	if err != nil {
		return nil, err
	}
	return s, json.Unmarshal(data, &s.facts)
}

func (s *saved) writeFacts() error {
	data, err := json.Marshal(s.facts)
	if err != nil {
		return err
	}
	return files.Replace(s.prepared(factsFile), data)
}

// prepare makes what a single image needs, while its pixels are at hand.
func (l *Library) prepare(path string, picture image.Image) error {
	s := &saved{l, path, facts{Size: picture.Bounds().Size(), Kind: classify(picture)}}
	if err := os.MkdirAll(s.prepared(""), 0o700); err != nil {
		return err
	}
	base := shrink(picture, maxSide)
	thumbnailErr := make(chan error)
	go func() {
		thumbnail := step{side: thumbnailSide, quality: 85}
		thumbnailErr <- s.write(thumbnailFile, thumbnail, base)
	}()
	_, err := s.climb(base, func(f form) bool { return !f.legible || f.bytes <= rawBytes(usualBudget) })
	if other := <-thumbnailErr; err == nil {
		err = other
	}
	if err != nil {
		return err
	}
	return s.writeFacts()
}

func (s *saved) write(name string, how step, base *image.RGBA) error {
	if how.side < max(base.Rect.Dx(), base.Rect.Dy()) {
		base = shrink(base, how.side)
	}
	data, err := how.encode(base)
	if err != nil {
		return err
	}
	return files.Replace(s.prepared(name), data)
}

// forms returns the ladder down to the first form that is enough, or all of it. It
// decodes the picture only if one of those has not been prepared.
func (s *saved) forms(enough func(form) bool) ([]form, error) {
	forms, err := s.climb(nil, enough)
	if !os.IsNotExist(err) {
		return forms, err
	}
	err = s.library.withPixels(func() error {
		file, err := os.Open(s.path)
		if err != nil {
			return err
		}
		defer file.Close()
		picture, _, err := decode(filepath.Base(s.path), file)
		if err == nil {
			forms, err = s.climb(shrink(picture, maxSide), enough)
		}
		return err
	})
	return forms, err
}

// climb encodes the missing forms from base. Without one it fails at the first.
func (s *saved) climb(base *image.RGBA, enough func(form) bool) (forms []form, err error) {
	for _, how := range ladder(s.Size, s.Kind) {
		info, err := os.Stat(s.prepared(how.fileName()))
		if err != nil && base != nil {
			if err = s.write(how.fileName(), how, base); err == nil {
				info, err = os.Stat(s.prepared(how.fileName()))
			}
		}
		if err != nil {
			return nil, err
		}
		next := form{how, int(info.Size())}
		if len(forms) == 0 || next.bytes < forms[len(forms)-1].bytes {
			forms = append(forms, next)
		}
		if enough(next) {
			break
		}
	}
	return forms, nil
}
