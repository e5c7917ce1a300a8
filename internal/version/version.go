// Package version names the build.
package version

// Version is replaced at link time in releases.
var Version = "0.1.0"
