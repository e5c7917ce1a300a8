package images

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"traybridge/config"
	"traybridge/daemon/markdown"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
)

// sourceAt returns image number index of a question's "message" list or its "summary".
// Pages ask by number, so nothing is read that the question does not name.
func sourceAt(request *question.Request, list string, index int) (string, error) {
	sources, before := request.Images, 0
	if list == "summary" {
		sources, before = markdown.Images(request.Summary), len(request.Images)
	}
	switch {
	case index < 0 || index >= len(sources):
		return "", i18n.NewError("images.gone")
	case before+index >= question.MaxImages:
		return "", i18n.NewError("images.too_many", "limit", question.MaxImages)
	}
	return strings.TrimSpace(sources[index]), nil
}

// show returns our copy of an image that a question names, making it on first sight,
// so that the question still looks the same when the agent has reused or deleted its
// file. The error is a *Consent while a click is missing.
func (l *Library) show(ctx context.Context, request *question.Request, source string, settings config.Images, clicks []Consent) (string, error) {
	path := l.shownPath(request.ID, source)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	switch {
	case source == storedTooLarge:
		return "", tooLarge("data:", question.MaxImageBytes)
	case source == storedInvalid:
		return "", i18n.NewError("images.not_an_image", "name", "data:")
	case source == storedTooMany:
		return "", i18n.NewError("images.too_many", "limit", question.MaxImages)
	case hasScheme(source, storedScheme):
		return "", i18n.NewError("images.gone")
	case hasScheme(source, "data:"):
		content, err := dataReader(source)
		if err != nil {
			return "", err
		}
		return path, l.keepShown(path, "data:", content, question.MaxImageBytes)
	case hasScheme(source, "http://"), hasScheme(source, "https://"):
		allowed, err := allowDownload(request, source, settings, clicks)
		if err != nil {
			return "", err
		}
		return path, l.fetch(ctx, allowed, path)
	case request.Remote:
		return "", i18n.NewError("images.not_local", "name", sourceName(source))
	}
	return path, l.copyLocal(source, request.Project, path)
}

func allowDownload(request *question.Request, source string, settings config.Images, clicks []Consent) (*download, error) {
	address, err := url.Parse(source)
	if err != nil || address.Hostname() == "" {
		return nil, i18n.NewError("images.bad_address", "name", question.Excerpt(source, 80))
	}
	needed := Consent{Host: hostOf(address), Private: plainlyPrivate(address.Hostname())}
	trusted := settings.Remote == config.RemoteImagesAlways ||
		slices.ContainsFunc(settings.AllowedHosts, func(host string) bool { return strings.EqualFold(host, needed.Host) })
	switch {
	case settings.Remote == config.RemoteImagesNever:
		return nil, i18n.NewError("images.remote_off", "host", needed.Host)
	case !slices.Contains(clicks, needed) && (needed.Private || !trusted):
		return nil, &needed
	}
	return &download{
		address: address, clicks: clicks,
		timeout:  cmp.Or(max(request.Overrides.RemoteImageTimeout, 0), settings.RemoteTimeout),
		maxBytes: cmp.Or(max(request.Overrides.RemoteImageMaxBytes, 0), settings.RemoteMaxBytes),
	}, nil
}

func (l *Library) copyLocal(source, project, path string) error {
	local, err := localPath(source, project)
	if err != nil {
		return err
	}
	file, size, err := openRegular(local)
	if unescaped, _ := url.PathUnescape(local); i18n.HasKey(err, "images.missing") && unescaped != "" && !onAnotherMachine(unescaped) {
		file, size, err = openRegular(unescaped) // Markdown writes a space as %20
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if size > question.MaxImageBytes {
		return tooLarge(local, question.MaxImageBytes)
	}
	return l.keepShown(path, local, file, question.MaxImageBytes)
}

// localPath reads a file: URL, or a path that is absolute, under ~ or relative to project.
func localPath(source, project string) (string, error) {
	path := source
	switch rest, underHome := strings.CutPrefix(source, "~"); {
	case hasScheme(source, "file:"):
		path = fileURLPath(runtime.GOOS, source)
	case underHome && rest != "" && os.IsPathSeparator(rest[0]):
		home, err := paths.UserHome()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	case strings.Contains(source, "://"):
		path = ""
	case source != "" && !filepath.IsAbs(source):
		path = filepath.Join(project, source)
	}
	if !filepath.IsAbs(path) || onAnotherMachine(path) {
		return "", i18n.NewError("images.bad_address", "name", question.Excerpt(source, 80))
	}
	return filepath.Clean(path), nil
}

// onAnotherMachine spots a network share: Windows would sign in to a host that an agent named.
func onAnotherMachine(path string) bool { return len(filepath.VolumeName(path)) > len("C:") }

// fileURLPath returns "" for another host's file. It is lenient, as agents often put
// "file://" before a path without escaping it.
func fileURLPath(goos, source string) string {
	path := source[len("file:"):]
	if rest, hasHost := strings.CutPrefix(path, "//"); hasHost {
		path = strings.TrimPrefix(rest, "localhost")
	}
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if drive := strings.TrimPrefix(path, "/"); goos == "windows" && len(drive) > 2 && drive[1] == ':' {
		return drive
	}
	if !strings.HasPrefix(path, "/") {
		return ""
	}
	return path
}

// sourceName is a short name for an image, and for an annotated copy of it.
func sourceName(source string) string {
	if hasScheme(source, "data:") || hasScheme(source, storedScheme) {
		return "image"
	}
	if address, err := url.Parse(source); err == nil && address.Scheme != "" && address.Opaque == "" {
		source = cmp.Or(strings.Trim(address.Path, "/"), address.Hostname())
	}
	return safeName(source)
}
