package daemon

type inboxParts struct{}

func (d *Daemon) startInbox() {}

func (d *Daemon) inboxConnected() bool { return false }
