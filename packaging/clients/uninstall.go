package clients

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/packaging/clients/configfile"
)

// Uninstall takes back what Install did. It returns nothing where Install did nothing.
func (c Client) Uninstall(s System, dryRun bool) []Outcome {
	book, err := s.ledger()
	if err != nil {
		return []Outcome{{Action: Unchanged, Err: err}}
	}
	records, recorded := book.clients[c.ID]
	var outcomes []Outcome
	if !recorded {
		records, outcomes = c.reconstruct(s)
	}
	for _, path := range slices.Sorted(maps.Keys(records)) {
		outcome := c.revert(path, records[path], dryRun)
		if outcome.Err == nil && recorded && !dryRun {
			outcome.Err = book.forget(c.ID, path)
		}
		if outcome.Action != Unchanged || outcome.Err != nil {
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

func (c Client) revert(path string, r record, dryRun bool) Outcome {
	failed := func(err error) Outcome { return Outcome{Path: path, Action: Unchanged, Err: err} }
	f, err := configfile.Open(path)
	if err == nil {
		err = undo(f.Document, r.Changes)
	}
	if err != nil || f.Text() == f.Unedited {
		return failed(err)
	}
	if err := f.Writable(); err != nil {
		return failed(err)
	}

	outcome, backupPath := Outcome{Path: path, Action: Updated}, path+backupSuffix
	if f.Has(c.entry()) {
		outcome.Warnings = []error{i18n.NewError("install.warning.own_entry", "path", path)}
	}
	backup, _ := os.ReadFile(backupPath)
	switch {
	case digest(f.Unedited) == r.Written && digest(backup) == r.Pristine:
		outcome.Action = Restored
	case r.Created && strings.Trim(f.Text(), "{} \t\r\n") == "" && !isLink(path):
		outcome.Action = Deleted
	}
	if dryRun {
		return outcome
	}

	switch outcome.Action {
	case Restored:
		if err = configfile.Write(path, backup); err == nil {
			err = os.Remove(backupPath)
		}
	case Deleted:
		err = os.Remove(path)
		for _, folder := range r.Folders {
			_ = os.Remove(folder) // stays if the client has put files in it
		}
	default:
		outcome.Backup = backupPath
		if err = configfile.Write(backupPath, f.Original); err == nil {
			err = f.Save()
		}
	}
	if err != nil {
		return failed(err)
	}
	return outcome
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// reconstruct stands in for a missing record, as when settings were copied from another
// machine. It claims an entry only if that has everything that install would give it.
func (c Client) reconstruct(s System) (records map[string]record, left []Outcome) {
	records = map[string]record{}
	for _, path := range c.presentFiles(s) {
		f, err := configfile.Open(path)
		if err != nil {
			// A file that never named us is not ours to complain about.
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(ServerName)) {
				left = append(left, Outcome{Path: path, Action: Unchanged, Err: err})
			}
			continue
		}
		if !f.Has(c.entry()) {
			continue
		}
		l := c.launchIn(f.Document)
		register := func(e *editor) { c.register(e, s, Server{Shim: l.program}) }
		if e := c.edit(path, register); e.err != nil || len(e.changes) > 0 || !l.isShim() {
			warning := i18n.NewError("install.warning.own_entry", "path", path)
			left = append(left, Outcome{Path: path, Action: Unchanged, Warnings: []error{warning}})
			continue
		}
		records[path] = c.fromScratch(path, "", register)
	}
	if len(records) > 0 && c.approvals != nil {
		// An empty allow-list stands for Cursor's, which is never made but only added to.
		records[c.approvals(s)] = c.fromScratch(c.approvals(s), `{"mcpAllowlist": []}`, c.approve)
	}
	return records, left
}

// fromScratch is the record of an edit to a file of that name that holds only text.
func (c Client) fromScratch(path, text string, apply func(*editor)) record {
	blank, _ := configfile.Parse(path, text)
	e := &editor{File: &configfile.File{Document: blank}, entry: c.entry()}
	apply(e)
	return record{Changes: e.changes}
}
