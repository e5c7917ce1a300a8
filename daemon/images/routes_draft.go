package images

import (
	"io"
	"net/http"
	"os"
	"slices"

	"traybridge/internal/desktop"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/web"
)

func (rt *Routes) upload(r *http.Request) (any, error) {
	// A browser reads no refusal until it has sent everything.
	defer func() { _, _ = io.CopyN(io.Discard, r.Body, MaxFileBytes) }()
	name := r.URL.Query().Get("name")
	return rt.addToDraft(r.PathValue("id"), name, func() (question.Attachment, error) {
		return rt.Library.Attach(name, r.Body)
	})
}

// link is a file that was dropped or pasted.
type link struct {
	// URLs are the file: URLs that the browser gave. Pasted adds those on the clipboard.
	URLs   []string `json:"urls"`
	Pasted bool     `json:"pasted"`
	// File, if the browser has the file itself, tells which URL means it.
	File *struct {
		Name string `json:"name"`
		Size int64  `json:"size"`
	} `json:"file"`
}

// path returns "" when no URL is the file's.
func (l link) path() (string, error) {
	if l.Pasted {
		l.URLs = append(l.URLs, desktop.CopiedFiles()...)
	}
	for _, url := range l.URLs {
		path, err := localPath(url, "")
		if l.File == nil {
			return path, err
		}
		if info, err := os.Stat(path); err == nil && info.Name() == l.File.Name && (info.IsDir() || info.Size() == l.File.Size) {
			return path, nil
		}
	}
	return "", nil
}

// link attaches a file by its real path. It answers null if that is not known, and the page uploads a copy.
func (rt *Routes) link(r *http.Request) (any, error) {
	given, err := web.Read[link](r)
	if err != nil {
		return nil, err
	}
	path, err := given.path()
	if path == "" {
		return nil, err
	}
	return rt.addToDraft(r.PathValue("id"), path, func() (question.Attachment, error) {
		return rt.Library.AttachFile(path)
	})
}

func (rt *Routes) addToDraft(id, name string, attach func() (question.Attachment, error)) (any, error) {
	asked, err := rt.Queue.Get(id)
	if err != nil {
		return nil, err
	}
	if len(asked.Draft.Attachments) >= question.MaxImages {
		return nil, i18n.NewError("images.draft_full", "name", safeName(name), "limit", question.MaxImages)
	}
	attachment, err := attach()
	if err != nil {
		return nil, err
	}
	err = rt.editAttachments(id, func(attached []question.Attachment) []question.Attachment {
		return append(slices.DeleteFunc(attached, at(attachment.Path)), attachment)
	})
	// An ended question keeps the file with its draft, or passes it to its successor.
	if err != nil && !i18n.HasKey(err, question.ErrEnded) {
		_ = rt.Library.Discard(attachment) // whatever stays is cleaned with the rest
	}
	return attachment, err
}

func at(path string) func(question.Attachment) bool {
	return func(attachment question.Attachment) bool { return attachment.Path == path }
}

func (rt *Routes) editAttachments(id string, edit func([]question.Attachment) []question.Attachment) error {
	_, err := rt.Queue.EditDraft(id, func(draft question.Reply) question.Reply {
		draft.Attachments, draft.From = edit(slices.Clone(draft.Attachments)), question.Inbox
		return draft
	})
	return err
}

func (rt *Routes) detach(r *http.Request) (any, error) {
	path, found := r.URL.Query().Get("path"), false
	err := rt.editAttachments(r.PathValue("id"), func(attached []question.Attachment) []question.Attachment {
		found = slices.ContainsFunc(attached, at(path))
		return slices.DeleteFunc(attached, at(path))
	})
	if err == nil && found {
		err = rt.Library.Discard(question.Attachment{Path: path})
	}
	return found, err
}

// annotate names no question: by now the picture may have moved to a successor's draft.
func (rt *Routes) annotate(r *http.Request) (any, error) {
	path := r.URL.Query().Get("path")
	attachment, late, err := rt.Library.Replace(path, r.Body, r.URL.Query().Has("conceals"))
	if err != nil {
		return nil, err
	}
	for _, open := range rt.Queue.Open() {
		if !slices.ContainsFunc(open.Draft.Attachments, at(path)) {
			continue
		}
		// This only refreshes the size on show: the path is the same.
		_ = rt.editAttachments(open.ID, func(attached []question.Attachment) []question.Attachment {
			if index := slices.IndexFunc(attached, at(path)); index >= 0 {
				attached[index] = attachment
			}
			return attached
		})
	}
	return map[string]bool{"late": late}, nil
}

// planned is what the agent would get of one image. Bytes 0 means its path only.
type planned struct {
	Bytes   int  `json:"bytes"`
	Width   int  `json:"width"`
	Height  int  `json:"height"`
	Legible bool `json:"legible"`
}

// plan tells the page the sizes, by path, and so prepares all that Send will need.
func (rt *Routes) plan(r *http.Request) (any, error) {
	asked, err := rt.Queue.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	settings := rt.Settings.Get().For(asked.LocalProject()).Images
	delivery := Delivery{Inline: settings.Inline || asked.Remote, TargetKB: settings.TargetKB} // a path is no use on another machine
	shares, unlock := rt.Library.plan(asked.Draft.Attachments, delivery, usualBudget-len(asked.Draft.Text))
	defer unlock()
	plans := map[string]planned{}
	for _, s := range shares {
		if s == nil {
			continue
		}
		plans[s.path] = planned{}
		if len(s.forms) > 0 {
			size := fitted(s.Size, s.forms[0].side)
			plans[s.path] = planned{s.forms[0].bytes, size.X, size.Y, s.forms[0].legible}
		}
	}
	return plans, nil
}

func (rt *Routes) setDelivery(r *http.Request) (any, error) {
	delivery, err := web.Read[Delivery](r)
	if err != nil {
		return nil, err
	}
	asked, err := rt.Queue.Get(r.PathValue("id"))
	if err == nil {
		err = rt.set("images.target_kb", delivery.TargetKB, asked.LocalProject())
	}
	if err == nil {
		err = rt.set("images.inline", delivery.Inline, asked.LocalProject())
	}
	return delivery, err
}
