package question

// Option is one choice.
type Option struct {
	// Key is empty for predefined options.
	Key         string `json:"key,omitempty"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Group is the predefined options, which come first, or one <options> block.
type Group struct {
	Title      string   `json:"title,omitempty"`
	Predefined bool     `json:"predefined,omitempty"`
	Options    []Option `json:"options"`
}

// Options returns the options of all groups, in order.
func (r *Request) Options() []Option {
	var all []Option
	for _, group := range r.Groups {
		all = append(all, group.Options...)
	}
	return all
}
