package clients

import (
	"path/filepath"

	"traybridge/packaging/autostart"
	"traybridge/packaging/clients/configfile"
)

const backupSuffix = autostart.BackupSuffix

// Action is what happened, or in a dry run would happen, to a file.
type Action string

// The actions.
const (
	Unchanged Action = "unchanged"
	Created   Action = "created"
	Updated   Action = "updated"
	Restored  Action = "restored"
	Deleted   Action = "deleted"
)

// Outcome is the news about one file.
type Outcome struct {
	Path   string
	Action Action
	// Backup is where the file's earlier content is kept, if anywhere.
	Backup string
	// Settings describes what install set, a line for each key.
	Settings []string
	Warnings []error
	// Err says why the file was left untouched.
	Err error
}

// Steps returns the catalogue keys of what the user must do by hand after install.
func (c Client) Steps(s System) []string {
	if c.steps == nil {
		return nil
	}
	return c.steps(s)
}

// Install registers the server with the client.
func (c Client) Install(s System, server Server, dryRun bool) []Outcome {
	book, err := s.ledger()
	if err != nil {
		return []Outcome{{Action: Unchanged, Err: err}}
	}
	var outcomes []Outcome
	registered := false
	for _, path := range c.files(s) {
		e := c.edit(path, func(e *editor) {
			c.register(e, s, server)
			if server.Home == "" {
				e.retract(c.homeVariable(), book.clients[c.ID][path].Changes)
			}
		})
		outcome := c.commit(book, path, e, dryRun)
		if outcome.Err == nil {
			registered, outcome.Warnings = true, c.warnings(e.File)
		}
		outcomes = append(outcomes, outcome)
	}
	if c.approvals != nil && registered {
		path := c.approvals(s)
		e := c.edit(path, c.approve)
		outcome := c.commit(book, path, e, dryRun)
		if outcome.Err == nil {
			outcome.Warnings = c.formatWarnings(e.File)
		}
		if outcome.Action != Unchanged || outcome.Err != nil || len(outcome.Warnings) > 0 {
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

func (c Client) edit(path string, apply func(*editor)) *editor {
	e := &editor{entry: c.entry()}
	if e.File, e.err = configfile.Open(path); e.err == nil {
		apply(e)
	}
	return e
}

func (c Client) commit(book *ledger, path string, e *editor, dryRun bool) Outcome {
	outcome := Outcome{Path: path, Action: Unchanged, Err: e.err}
	if e.err == nil && len(e.changes) > 0 {
		outcome.Err = e.Writable()
	}
	if outcome.Err == nil && !dryRun {
		outcome.Err = c.write(book, e)
	}
	if e.err == nil && (outcome.Err == nil || dryRun) {
		outcome.Settings = e.settings // a dry run shows them for a read-only file too
	}
	if outcome.Err != nil || len(e.changes) == 0 {
		return outcome
	}
	outcome.Action = Created
	if e.Exists {
		outcome.Action = Updated
	}
	if !dryRun && e.Exists && exists(path+backupSuffix) {
		outcome.Backup = path + backupSuffix
	}
	return outcome
}

// write saves the backup and the record before the file, so that no change goes unrecorded.
func (c Client) write(book *ledger, e *editor) error {
	r, known := book.clients[c.ID][e.Path()]
	switch {
	case len(e.changes) == 0 && (known || !e.Exists):
		return nil
	case len(e.changes) == 0: // recorded all the same: what is there is the user's
		return book.put(c.ID, e.Path(), r)
	case !e.Exists:
		r = record{Created: true, Folders: missingFolders(filepath.Dir(e.Path()))}
	case digest(e.Unedited) != r.Written:
		if err := configfile.Write(e.Path()+backupSuffix, e.Original); err != nil {
			return err
		}
		if r.Pristine = ""; len(r.Changes) == 0 {
			r.Pristine = digest(e.Original)
		}
	}
	r.Changes, r.Written = append(r.Changes, e.changes...), digest(e.Text())
	if err := book.put(c.ID, e.Path(), r); err != nil {
		return err
	}
	return e.Save()
}

func missingFolders(folder string) []string {
	var missing []string
	for ; !exists(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		missing = append(missing, folder)
	}
	return missing
}
