package daemon

type desktopParts struct{}

func (d *Daemon) startDesktop() {}

func (d *Daemon) desktopReachable() bool { return false }
