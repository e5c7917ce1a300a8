package daemon

type remoteParts struct{}

func (d *Daemon) startRemote() error { return nil }

func (d *Daemon) phoneReachable() bool { return false }
