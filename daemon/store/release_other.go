//go:build !linux

package store

import bolt "go.etcd.io/bbolt"

// releasePages leaves it to the system, which does not count clean mapped pages against a program.
func releasePages(*bolt.Tx) {}
