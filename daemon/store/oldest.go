package store

import (
	"encoding/binary"
	"time"

	bolt "go.etcd.io/bbolt"
)

// OldestEnd returns when the oldest question of the history ended; zero if there is none.
func (s *Store) OldestEnd() (at time.Time, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		if key, _ := tx.Bucket(historyBucket).Cursor().First(); key != nil {
			at = time.Unix(0, int64(binary.BigEndian.Uint64(key)))
		}
		return nil
	})
	return at, err
}
