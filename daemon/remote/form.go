package remote

import (
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	maxFormBytes = question.MaxMessageBytes
	// maxFieldBytes holds the longest reply however it is encoded.
	maxFieldBytes = 8 * question.MaxTextBytes
	maxFormParts  = question.MaxOptions + question.MaxImages + 10
)

const errTooLarge = "remote.page.too_large"

// submission is a posted form. After a problem it still holds all that could be read.
type submission struct {
	reply  question.Reply
	action string
	// hasPhotos is true even when none could be kept.
	hasPhotos bool
	problem   error
}

func readForm(w http.ResponseWriter, r *http.Request, asked *question.Question, images Images) submission {
	var form submission
	var fields url.Values
	if strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Type")), "multipart/") {
		limitBody(w, r, maxFormBytes)
		fields = form.readParts(r, images)
	} else {
		limitBody(w, r, maxFieldBytes)
		form.note(unreadable(r.ParseForm()))
		fields = r.PostForm
	}

	form.action = fields.Get("action")
	// Browsers send every line break as CRLF, whatever was typed.
	text := strings.ReplaceAll(strings.Join(fields["custom_answer"], "\n"), "\r\n", "\n")
	form.reply.Text, form.reply.From = strings.ToValidUTF8(text, "\uFFFD"), question.Phone
	form.choose(asked.Options(), fields["selected_answer"])
	return form
}

// note keeps the first problem.
func (f *submission) note(problem error) { f.problem = cmp.Or(f.problem, problem) }

func (f *submission) readParts(r *http.Request, images Images) url.Values {
	fields := url.Values{}
	parts, err := r.MultipartReader()
	room := int64(maxFieldBytes)
	for count := 0; err == nil; count++ {
		var part *multipart.Part
		if part, err = parts.NextPart(); err != nil {
			break
		}
		switch {
		case count == maxFormParts:
			err = &http.MaxBytesError{Limit: maxFormBytes}
		case part.FormName() == "photo":
			f.readPhoto(part, images)
		default:
			var value []byte
			value, err = io.ReadAll(http.MaxBytesReader(nil, part, room))
			room -= int64(len(value))
			fields.Add(part.FormName(), string(value))
		}
	}
	// A cut body wraps io.EOF; only the bare value marks the form's end.
	if err != io.EOF { //nolint:errorlint // see above
		f.problem = unreadable(err)
	}
	return fields
}

func (f *submission) readPhoto(part *multipart.Part, images Images) {
	f.hasPhotos = f.hasPhotos || part.FileName() != ""
	switch {
	case part.FileName() == "" || f.problem != nil: // the field was left empty, or the form is coming back anyway
	case len(f.reply.Attachments) == question.MaxImages:
		f.note(i18n.NewError("remote.page.too_many_photos", "limit", question.MaxImages))
	default:
		photo, err := images.Attach(part.FileName(), part)
		if err != nil {
			f.note(err)
			return
		}
		f.reply.Attachments = append(f.reply.Attachments, photo)
		if photo.Width == 0 {
			f.note(i18n.NewError("remote.page.not_a_photo", "name", photo.Name))
		}
	}
}

// dropPhotos deletes the photos of a form that was not accepted: the browser must send them again.
func (f *submission) dropPhotos(images Images) {
	for _, photo := range f.reply.Attachments {
		_ = images.Discard(photo) // what stays is cleaned with the rest
	}
	f.reply.Attachments = nil
}

func unreadable(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return i18n.NewError(errTooLarge, "limit", maxFormBytes>>20)
	}
	if err != nil {
		return i18n.NewError("remote.page.unreadable")
	}
	return nil
}

func (f *submission) choose(options []question.Option, chosen []string) {
	values := optionValues(options)
	for _, value := range chosen {
		index := slices.Index(values, value)
		if index < 0 {
			index = slices.IndexFunc(options, func(option question.Option) bool { return option.Label == value })
		}
		switch {
		case value == "":
		case index < 0:
			f.note(i18n.NewError("remote.page.no_such_option", "option", question.Excerpt(value, 60)))
		case !slices.Contains(f.reply.Selected, index):
			f.reply.Selected = append(f.reply.Selected, index)
		}
	}
	slices.Sort(f.reply.Selected)
}

// optionValues gives each option its form value: the label, which scripts can post,
// or "#N" where a label repeats or would not come back from a browser unchanged.
func optionValues(options []question.Option) []string {
	uses := map[string]int{}
	for _, option := range options {
		uses[option.Label]++
	}
	values := make([]string, len(options))
	for index, option := range options {
		values[index] = option.Label
		if uses[option.Label] > 1 || option.Label == "" || option.Label != question.Excerpt(option.Label, 200) {
			// The number must not spell another option's label.
			for values[index] = "#" + strconv.Itoa(index+1); uses[values[index]] > 0; {
				values[index] = "#" + values[index]
			}
		}
	}
	return values
}
