package daemon

import "errors"

// unwired stands where the inbox and the rules will be connected.
type unwired struct{}

func (unwired) Changed() <-chan struct{} { return nil }
func (unwired) Focused() bool            { return false }
func (unwired) Audible() bool            { return false }
func (unwired) CanOpen() bool            { return false }
func (unwired) Paused() bool             { return false }
func (unwired) SetPaused(bool)           {}
func (unwired) Show(string) error        { return errors.ErrUnsupported }
func (unwired) Offer(string) error       { return errors.ErrUnsupported }

var unwiredInbox, unwiredRules unwired
