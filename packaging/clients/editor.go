package clients

import (
	"cmp"
	"slices"

	"traybridge/internal/i18n"
	"traybridge/packaging/clients/configfile"
)

// change is one step of an installation, with what it takes to undo it.
type change struct {
	Kind changeKind      `json:"kind"`
	Path configfile.Path `json:"path"`
	// Old is the value that was replaced, as written; New the value or item put in.
	Old configfile.Literal `json:"old,omitempty"`
	New string             `json:"new,omitempty"`
}

type changeKind string

const (
	madeEntry     changeKind = "entry"     // goes again, whatever it holds by then
	madeContainer changeKind = "container" // goes again once it is empty
	setValue      changeKind = "value"
	addedItem     changeKind = "item"
	retracted     changeKind = "retracted" // needs no undoing
)

// editor changes one file in memory and remembers how. After a failure it does nothing.
type editor struct {
	*configfile.File
	entry   configfile.Path
	changes []change
	// settings describes the changes for people, a line for each key.
	settings []string
	err      error
}

func (e *editor) set(path configfile.Path, value any) {
	literal := configfile.Encode(value)
	if e.err != nil || e.Holds(path, literal) {
		return
	}
	e.noteMissing(path[:len(path)-1])
	e.changes = append(e.changes, change{Kind: setValue, Path: path, Old: e.Literal(path), New: string(literal)})
	e.settings = append(e.settings, path.String()+" = "+string(literal))
	e.err = e.Set(path, literal)
}

// suggest sets a value unless the user has decided on it.
func (e *editor) suggest(path configfile.Path, value any) {
	if !e.Has(path) {
		e.set(path, value)
	}
}

// include adds the items that a list lacks.
func (e *editor) include(path configfile.Path, items ...string) {
	present := e.Strings(path)
	var added []string
	for _, item := range items {
		if e.err == nil && !slices.Contains(present, item) {
			e.noteMissing(path)
			e.changes = append(e.changes, change{Kind: addedItem, Path: path, New: item})
			added = append(added, item)
			e.err = e.Append(path, item)
		}
	}
	if len(added) > 0 {
		e.settings = append(e.settings, path.String()+" += "+string(configfile.Encode(added)))
	}
}

// retract takes back what earlier installs did at path and to the table around it.
func (e *editor) retract(path configfile.Path, earlier []change) {
	if e.err != nil {
		return
	}
	before := e.Text()
	e.err = undo(e.Document, slices.DeleteFunc(slices.Clone(earlier), func(c change) bool {
		return !slices.Equal(c.Path, path) && !slices.Equal(c.Path, path[:len(path)-1])
	}))
	if e.Text() != before {
		e.changes = append(e.changes, change{Kind: retracted, Path: path})
		e.settings = append(e.settings, path.String()+" = "+cmp.Or(string(e.Literal(path)), i18n.T("install.unset")))
	}
}

// noteMissing records the containers down to path that the next edit will make.
func (e *editor) noteMissing(path configfile.Path) {
	for depth := 1; depth <= len(path); depth++ {
		if step := path[:depth:depth]; !e.Has(step) {
			kind := madeContainer
			if slices.Equal(step, e.entry) {
				kind = madeEntry
			}
			e.changes = append(e.changes, change{Kind: kind, Path: step})
		}
	}
}

// undo takes back the changes, last first. What the user has changed since stays.
func undo(d *configfile.Document, changes []change) error {
	for _, c := range slices.Backward(changes) {
		var err error
		switch {
		case c.Kind == addedItem:
			err = d.Drop(c.Path, c.New)
		case c.Kind == madeEntry, c.Kind == madeContainer && isEmpty(d.Get(c.Path)):
			err = d.Delete(c.Path)
		case c.Kind != setValue || !d.Holds(c.Path, configfile.Literal(c.New)):
		case c.Old == "":
			err = d.Delete(c.Path)
		default:
			err = d.Set(c.Path, c.Old)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isEmpty(value any) bool {
	literal := configfile.Encode(value)
	return literal == "{}" || literal == "[]"
}
