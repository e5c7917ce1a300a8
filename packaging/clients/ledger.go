package clients

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/packaging/clients/configfile"
)

// ledger records what install did, by client and file, so that uninstall can tell
// our settings from the same settings made by the user.
type ledger struct {
	path    string
	clients map[string]map[string]record
}

// record is what install did to one file.
type record struct {
	Changes []change `json:"changes,omitempty"`
	// Created is set when there was no file; Folders are those made for it, innermost first.
	Created bool     `json:"created,omitempty"`
	Folders []string `json:"folders,omitempty"`
	// Written is the digest of the text that install last wrote. Pristine is that of the backup,
	// while the backup differs from what was written by our changes alone.
	Written  string `json:"written,omitempty"`
	Pristine string `json:"pristine,omitempty"`
}

func digest[T string | []byte](data T) string {
	sum := sha256.Sum256([]byte(data))
	return hex.EncodeToString(sum[:])
}

func (s System) ledger() (*ledger, error) {
	l := &ledger{path: paths.InstallRecord(s.OS, s.Home)}
	data, err := os.ReadFile(l.path)
	if err == nil {
		err = json.Unmarshal(data, &l.clients)
	}
	if err != nil && !os.IsNotExist(err) {
		return nil, i18n.NewError("install.error.ledger", "path", l.path, "cause", err)
	}
	if l.clients == nil {
		l.clients = map[string]map[string]record{}
	}
	return l, nil
}

func (l *ledger) put(client, file string, r record) error {
	if l.clients[client] == nil {
		l.clients[client] = map[string]record{}
	}
	l.clients[client][file] = r
	return l.save()
}

func (l *ledger) forget(client, file string) error {
	delete(l.clients[client], file)
	if len(l.clients[client]) == 0 {
		delete(l.clients, client)
	}
	return l.save()
}

func (l *ledger) save() error {
	if len(l.clients) == 0 {
		if err := os.Remove(l.path); !os.IsNotExist(err) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(l.clients)
	if err != nil {
		return err
	}
	return configfile.Write(l.path, data)
}
