package main

// runAsHelper is false here: zenity, /bin/sh and the bus do what other systems need this program for.
func runAsHelper([]string) bool { return false }
