package rpc

// The inbox's methods.
const (
	MethodShowInbox  = "inbox.show" // ShowInbox
	MethodSignInLink = "inbox.link" // ShowInbox → string
)

// ShowInbox says where the window should open: "history", "settings", a question's id, or nowhere special.
type ShowInbox struct {
	Target string `json:"target,omitempty"`
}
