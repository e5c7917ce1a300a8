// Package windows links the manifest and the icon into a Windows program that
// imports it. The .syso files are committed, so that go install is a whole build.
package windows

//go:generate sh resources.sh
