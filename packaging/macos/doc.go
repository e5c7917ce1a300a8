// Package macos holds the recipe of traybridge.app: bundle.sh and Info.plist.
package macos
