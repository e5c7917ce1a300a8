//go:build unix

package main

// runAsHelper is false here: /bin/sh does what Windows needs this program for.
func runAsHelper([]string) bool { return false }
