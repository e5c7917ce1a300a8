package daemon

import (
	"traybridge/daemon/queue"
	"traybridge/internal/question"
)

type workflowParts struct{}

// workflowHooks runs before the queue exists.
func (d *Daemon) workflowHooks() queue.Hooks { return queue.Hooks{} }

func (d *Daemon) startWorkflow() {}

func (d *Daemon) hasLogs(*question.Question) bool { return false }

func (d *Daemon) forgetWorkflow() error { return nil }
