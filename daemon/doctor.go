package daemon

func (d *Daemon) startDoctor() {}
