package clients

import (
	"cmp"
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/tools"
	"traybridge/packaging/clients/configfile"
)

// ServerName is the name of our entry in every client.
const ServerName = "traybridge"

// ourTools are all that is ever approved.
var ourTools = []string{tools.FeedbackTool, tools.AskTool, tools.ReplyTool}

// Client is what traybridge knows of one MCP client.
type Client struct {
	// ID is its name on the command line, and Name the one that people know.
	ID, Name string
	// program, if on PATH, shows that a client is there before its first run.
	program string
	// places lists where it may keep its servers, the usual file first.
	places func(System) []place
	// servers is the key of the table of servers.
	servers string
	// alias stands in for ServerName while an entry written by hand is checked.
	alias string
	// kind is the entry's "type", if it has one.
	kind string
	// strict is set where a comment, a trailing comma or a byte order mark makes the client ignore the file.
	strict bool
	// commandIsList puts the program and its arguments into one list.
	commandIsList bool
	// environment is the entry's key for variables, if not "env".
	environment string
	// placeholder begins a text that the client replaces in paths, and that cannot be escaped.
	placeholder string
	timing      timing
	// extras adds what else the entry, or the file around it, needs.
	extras func(e *editor, s System)
	// approvals is a second file, in which tools are allowed.
	approvals func(System) string
	approve   func(e *editor)
	// steps returns the catalogue keys of what the user must do by hand.
	steps func(System) []string
}

// Named returns the clients with these IDs.
func Named(ids []string) ([]Client, error) {
	var named []Client
	for _, id := range ids {
		matches := func(c Client) bool { return strings.EqualFold(c.ID, id) }
		at := slices.IndexFunc(All(), matches)
		if at < 0 {
			return nil, i18n.NewError("install.error.client", "name", id, "known", strings.Join(IDs(), ", "))
		}
		if !slices.ContainsFunc(named, matches) {
			named = append(named, All()[at])
		}
	}
	return named, nil
}

// IDs lists the names that Named accepts.
func IDs() []string {
	var ids []string
	for _, c := range All() {
		ids = append(ids, c.ID)
	}
	return ids
}

// Found returns the clients that this account has.
func (s System) Found() []Client {
	return slices.DeleteFunc(All(), func(c Client) bool {
		if len(c.presentFiles(s)) > 0 {
			return false
		}
		_, err := s.LookPath(c.program)
		return err != nil
	})
}

func (c Client) presentFiles(s System) []string {
	var found []string
	for _, p := range c.places(s) {
		if exists(p.file) || slices.ContainsFunc(p.signs, exists) {
			found = append(found, p.file)
		}
	}
	return found
}

// files are the lists of servers to work on: those in use, else the usual one.
func (c Client) files(s System) []string {
	if found := c.presentFiles(s); len(found) > 0 {
		return found
	}
	return []string{c.places(s)[0].file}
}

// entry is the path of our entry, or of a value in it.
func (c Client) entry(keys ...string) configfile.Path {
	return configfile.Path{c.servers, cmp.Or(c.alias, ServerName)}.To(keys...)
}
