package backup

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"traybridge/config"
	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// maxArchiveBytes has room for every file at its own limit.
const maxArchiveBytes = 4 * config.MaxFileBytes

// pack writes to memory, which cannot fail.
func pack(texts map[string]string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		header := &zip.FileHeader{Name: name, Modified: time.Now()}
		header.SetMode(0o600)
		entry, _ := archive.CreateHeader(header)
		_, _ = io.WriteString(entry, texts[name])
	}
	_ = archive.Close()
	return data.Bytes()
}

// unpack returns the checked files of a backup called name. What is no zip file is taken for the settings alone.
func (k Keeper) unpack(source io.Reader, name string) (map[string]string, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxArchiveBytes))
	if err != nil {
		return nil, i18n.NewError("config.unreadable", "path", name, "cause", err)
	}
	texts := map[string]string{}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case err == nil:
		for _, entry := range archive.File {
			// Zipped again by hand, the files may lie in a folder.
			if file := path.Base(entry.Name); slices.Contains(k.names(), file) {
				if texts[file], err = readEntry(entry); err != nil {
					return nil, i18n.NewError("config.unreadable", "path", name, "cause", err)
				}
			}
		}
	case strings.EqualFold(path.Ext(name), extension):
		return nil, i18n.NewError("config.unreadable", "path", name, "cause", err)
	default:
		if text, _ := files.Text(data); strings.TrimSpace(text) != "" {
			texts[k.settingsName()] = text
		}
	}
	for _, text := range texts {
		if len(text) > config.MaxFileBytes {
			return nil, i18n.NewError("config.too_large", "path", name)
		}
	}
	settings, held := texts[k.settingsName()]
	if !held {
		return nil, i18n.NewError("config.not_settings", "path", name)
	}
	return texts, config.CheckBackup(settings, name)
}

func readEntry(entry *zip.File) (string, error) {
	reader, err := entry.Open()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	data, err := io.ReadAll(io.LimitReader(reader, maxArchiveBytes))
	text, undecoded := files.Text(data)
	return text, errors.Join(err, undecoded)
}
