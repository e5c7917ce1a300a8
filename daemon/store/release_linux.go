package store

import (
	bolt "go.etcd.io/bbolt"
	"golang.org/x/sys/unix"
)

// releasePages drops the mapped file from the daemon's memory: a scan touches all of it,
// and so in time do the writes. The pages stay in the kernel's cache. Call it before
// tx changes anything, since only until then is its size sure to lie within the mapping.
func releasePages(tx *bolt.Tx) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), unix.MADV_DONTNEED)
}
