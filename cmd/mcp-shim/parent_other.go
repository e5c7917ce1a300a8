//go:build !linux

package main

// onParentExit leaves it to the end of input to tell that the client has gone.
func onParentExit(func()) {}
