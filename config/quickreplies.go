package config

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// QuickReply is a reply that one click sends. In the file, a built-in one needs
// only its ID, and then follows the language.
type QuickReply struct {
	ID    string `json:"id" yaml:"id"`
	Label string `json:"label,omitempty" yaml:"label,omitempty"`
	Text  string `json:"text,omitempty" yaml:"text,omitempty"`
}

// NoButtons in visible_buttons hides them all, since an empty list means unset.
const NoButtons = "none"

const maxLabelLength = 60

var builtInIDs = []string{
	"looks_good", "needs_adjustment", "complete_checklist", "smart_checklist", "next_item", "summarise_rules",
	"research", "innovate", "plan", "execute", "review",
}

// BuiltInQuickReplies returns the built-in set in one language.
func BuiltInQuickReplies(language i18n.Language) []QuickReply {
	replies := make([]QuickReply, len(builtInIDs))
	for i, id := range builtInIDs {
		replies[i] = QuickReply{ID: id}.filled(language)
	}
	return replies
}

func (r QuickReply) filled(language i18n.Language) QuickReply {
	if slices.Contains(builtInIDs, r.ID) {
		r.Label = cmp.Or(r.Label, language.T("quick."+r.ID+".label"))
		r.Text = cmp.Or(r.Text, language.T("quick."+r.ID+".text"))
	}
	r.Label = cmp.Or(r.Label, question.Excerpt(r.Text, maxLabelLength))
	r.Text = cmp.Or(r.Text, r.Label)
	return r
}

// AllQuickReplies returns the quick replies in order, hidden ones included, each with a label and a text.
func (s *Settings) AllQuickReplies() []QuickReply {
	language := s.Lang()
	if len(s.QuickReplies) == 0 {
		return BuiltInQuickReplies(language)
	}
	replies := make([]QuickReply, len(s.QuickReplies))
	for i, reply := range s.QuickReplies {
		replies[i] = reply.filled(language)
	}
	return replies
}

// VisibleQuickReplies returns the ones to offer.
func (s *Settings) VisibleQuickReplies() []QuickReply {
	return slices.DeleteFunc(s.AllQuickReplies(), func(reply QuickReply) bool { return !s.shows(reply.ID) })
}

func (s *Settings) shows(id string) bool {
	if len(s.VisibleButtons) == 0 || slices.Contains(s.VisibleButtons, id) {
		return true
	}
	// The global list cannot name a reply that only a project has, so it does not hide one.
	inherited := s.global != nil && s.Origin(buttonsKey).Line > 0 && !s.Origin(buttonsKey).Project
	return inherited && !slices.Contains(s.global.quickReplyIDs(), id)
}

func (s *Settings) quickReplyIDs() []string {
	if len(s.QuickReplies) == 0 {
		return builtInIDs
	}
	ids := make([]string, len(s.QuickReplies))
	for i, reply := range s.QuickReplies {
		ids[i] = reply.ID
	}
	return ids
}

// strayButton returns an id of visible_buttons that no quick reply has.
func (s *Settings) strayButton() string {
	for _, id := range s.VisibleButtons {
		if id != NoButtons && !slices.Contains(s.quickReplyIDs(), id) {
			return id
		}
	}
	return ""
}

func readQuickReplies(value *yaml.Node) ([]QuickReply, error) {
	if value.Kind == yaml.MappingNode || (value.Kind == yaml.ScalarNode && value.Value != "") {
		return nil, i18n.NewError("config.want_replies")
	}
	replies := []QuickReply{}
	ids, labels := map[string]bool{}, map[string]bool{}
	for _, item := range value.Content {
		reply, err := readQuickReply(resolve(item))
		switch {
		case err != nil:
		case ids[reply.ID]:
			err = i18n.NewError("config.reply_twice", "value", quoted(reply.ID))
		case reply.Label != "" && labels[reply.Label]:
			// In the pop-up the label stands for the text, so it must name one reply.
			err = i18n.NewError("config.reply_twice", "value", quoted(reply.Label))
		}
		if err != nil {
			return nil, &mistake{item.Line, err}
		}
		ids[reply.ID], labels[reply.Label] = true, true
		replies = append(replies, reply)
	}
	return replies, nil
}

func readQuickReply(item *yaml.Node) (QuickReply, error) {
	var reply QuickReply
	if item.Kind == yaml.ScalarNode && slices.Contains(builtInIDs, item.Value) {
		reply.ID = item.Value
	} else if item.Kind == yaml.ScalarNode && !isNull(item) {
		reply.Text = strings.TrimSpace(item.Value)
	}
	parts := map[string]*string{"id": &reply.ID, "label": &reply.Label, "text": &reply.Text}
	for name, value := range pairs(item) {
		part := parts[normalKey(name.Value)]
		if part == nil || *part != "" || value.Kind != yaml.ScalarNode {
			return reply, i18n.NewError("config.reply_part", "key", quoted(name.Value))
		}
		if !isNull(value) {
			*part = strings.TrimSpace(value.Value)
		}
	}
	reply.Label = question.Excerpt(reply.Label, maxLabelLength)
	if reply.ID == "" {
		reply.ID = strings.ReplaceAll(reply.filled(i18n.English).Label, ",", "")
	}
	switch {
	case reply.Label == "" && reply.Text == "" && !slices.Contains(builtInIDs, reply.ID):
		return reply, i18n.NewError("config.reply_empty", "choices", strings.Join(builtInIDs, ", "))
	case strings.Contains(reply.ID, ","):
		return reply, i18n.NewError("config.reply_id", "value", quoted(reply.ID))
	}
	return reply, nil
}
