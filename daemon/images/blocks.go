package images

import (
	"encoding/base64"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"traybridge/internal/question"
)

const (
	// blockOverhead is the JSON around one image's data.
	blockOverhead = 64
	// usualBudget is what a short reply leaves for its images.
	usualBudget = question.MaxResultBytes - 4000
)

// Delivery is the user's choice of how images go to the agent.
type Delivery struct {
	// Inline false sends paths only.
	Inline bool `json:"inline"`
	// TargetKB bounds each image, legible or not. 0 leaves it to the budget.
	TargetKB int `json:"target_kb"`
}

func cost(bytes int) int      { return base64.StdEncoding.EncodedLen(bytes) + blockOverhead }
func rawBytes(budget int) int { return (budget - blockOverhead) / 4 * 3 }

// share is one image's part of a result.
type share struct {
	*saved
	delivery Delivery
	// forms are the ones it may take, the current one first. With none it goes as a path.
	forms []form
}

// Blocks returns the images of a reply, in order, within budget bytes of JSON.
// pathsOnly counts those that would not be legible in the room that is left. It
// waits for an annotation that is being saved, so call it before giving out the paths.
func (l *Library) Blocks(attachments []question.Attachment, delivery Delivery, budget int) (images []question.Image, pathsOnly int) {
	shares, unlock := l.plan(attachments, delivery, budget)
	defer unlock()
	for _, s := range shares {
		if s == nil {
			continue
		}
		if s.Sent == nil {
			s.Sent = &s.delivery
			if err := s.writeFacts(); err != nil {
				slog.Warn("cannot record how an image was sent", "error", err)
			}
		}
		if image, ok := s.block(); ok {
			images = append(images, image)
		} else if s.delivery.Inline {
			pathsOnly++
		}
	}
	return images, pathsOnly
}

func (s *share) block() (question.Image, bool) {
	if len(s.forms) == 0 {
		return question.Image{}, false
	}
	data, err := os.ReadFile(s.prepared(s.forms[0].fileName()))
	return question.Image{MIME: s.forms[0].mime(), Data: data}, err == nil
}

// plan returns a share for each attachment, nil where it is not a saved image, and
// keeps their folders locked.
func (l *Library) plan(attachments []question.Attachment, delivery Delivery, budget int) (shares []*share, unlock func()) {
	unlock = l.lockAll(attachments)
	shares = make([]*share, len(attachments))
	var inline []*share
	for i, attachment := range attachments {
		if !l.owns(attachment.Path) {
			continue
		}
		image, err := l.load(attachment.Path)
		if err != nil {
			continue
		}
		shares[i] = &share{saved: image, delivery: delivery}
		if image.Sent != nil {
			shares[i].delivery = *image.Sent
		}
		if shares[i].delivery.Inline {
			inline = append(inline, shares[i])
		}
	}
	divide(inline, budget)
	return shares, unlock
}

// lockAll locks in sorted order, so that two callers cannot wait for each other.
func (l *Library) lockAll(attachments []question.Attachment) (unlock func()) {
	var folders []string
	for _, attachment := range attachments {
		folders = append(folders, filepath.Dir(attachment.Path))
	}
	slices.Sort(folders)
	var unlocks []func()
	for _, folder := range slices.Compact(folders) {
		unlocks = append(unlocks, l.folders.lock(folder))
	}
	return func() {
		for _, unlock := range unlocks {
			unlock()
		}
	}
}

// divide gives each image its best form if they all fit. Otherwise it admits as many
// as fit legibly, earlier ones first, and steps the largest down until they do.
func divide(shares []*share, budget int) {
	for _, s := range shares {
		s.findForms(budget, false)
	}
	if total(shares) <= budget {
		return
	}
	admit(shares, budget)
	for total(shares) > budget {
		var largest *share
		for _, s := range shares {
			if len(s.forms) > 1 && (largest == nil || s.forms[0].bytes > largest.forms[0].bytes) {
				largest = s
			}
		}
		if largest == nil {
			return // none was admitted, and the budget is negative
		}
		largest.forms = largest.forms[1:]
	}
}

// admit leaves forms to the images whose smallest legible one still finds room.
func admit(shares []*share, budget int) {
	left := budget
	// Trying an image costs a decode. One as heavy as a like one that failed is not tried.
	hopeless := map[kind]int{}
	for _, s := range shares {
		if len(s.forms) == 0 {
			continue
		}
		best := s.forms[0].bytes
		if failed, known := hopeless[s.Kind]; known && best >= failed*9/10 && cost(best) > left {
			s.forms = nil
			continue
		}
		s.findForms(budget, true)
		if n := len(s.forms); n > 0 && cost(s.forms[n-1].bytes) <= left {
			left -= cost(s.forms[n-1].bytes)
		} else {
			s.forms, hopeless[s.Kind] = nil, best
		}
	}
}

func total(shares []*share) (bytes int) {
	for _, s := range shares {
		if len(s.forms) > 0 {
			bytes += cost(s.forms[0].bytes)
		}
	}
	return bytes
}

// findForms finds the best form that the image could take alone and, with lesser,
// the legible ones below it.
func (s *share) findForms(budget int, lesser bool) {
	limit, targeted := rawBytes(budget), s.delivery.TargetKB > 0
	if targeted {
		limit = min(limit, min(s.delivery.TargetKB, question.MaxResultBytes)*1000)
	}
	steps := ladder(s.Size, s.Kind)
	legible := len(slices.DeleteFunc(steps, func(how step) bool { return !how.legible }))
	s.forms = nil
	if legible == 0 && !targeted {
		return
	}
	forms, err := s.saved.forms(func(f form) bool {
		atFloor := !f.legible || f.step == steps[legible-1]
		if f.bytes > limit {
			return atFloor && !targeted
		}
		return atFloor || !lesser
	})
	if err != nil {
		slog.Warn("cannot prepare an image", "error", err)
	}
	s.forms = slices.DeleteFunc(forms, func(f form) bool { return f.bytes > limit })
}
