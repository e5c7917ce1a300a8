package store

import (
	"bytes"
	"errors"
	"os"
	"time"

	bolt "go.etcd.io/bbolt"
)

// pruneAtOnce bounds one transaction, so that answers are not kept waiting behind it.
const pruneAtOnce = 500

// Prune deletes the questions that ended before the given time.
func (s *Store) Prune(before time.Time) error {
	limit := timeKey(before, "")
	for {
		var old [][]byte
		err := s.view(func(tx *bolt.Tx) error {
			cursor := tx.Bucket(historyBucket).Cursor()
			for key, _ := cursor.First(); key != nil && bytes.Compare(key, limit) < 0 && len(old) < pruneAtOnce; key, _ = cursor.Next() {
				old = append(old, bytes.Clone(key))
			}
			return nil
		})
		if err != nil || len(old) == 0 {
			return err
		}
		if err := s.update(func(tx *bolt.Tx) error { return remove(tx, old) }); err != nil {
			return err
		}
	}
}

func remove(tx *bolt.Tx, historyKeys [][]byte) error {
	for _, key := range historyKeys {
		id := key[timeBytes:]
		q, err := load(tx, id)
		if err == nil && q != nil {
			err = tx.Bucket(threadBucket).Delete(threadKey(q))
		}
		if err = errors.Join(err, tx.Bucket(historyBucket).Delete(key), tx.Bucket(askedBucket).Delete(id), tx.Bucket(stateBucket).Delete(id)); err != nil {
			return err
		}
	}
	return nil
}

// ClearHistory forgets every ended question. Deleting would leave their text in
// free pages, so the open questions move to a new file that replaces the old one.
func (s *Store) ClearHistory() error {
	s.swap.Lock()
	defer s.swap.Unlock()
	return s.guard(func() error {
		fresh := s.path + ".new"
		_ = os.Remove(fresh) // left by a crash, if there at all
		defer os.Remove(fresh)
		if err := s.copyOpenTo(fresh); err != nil {
			return err
		}
		// Windows cannot replace an open file.
		err := s.db.Close()
		if err == nil {
			err = os.Rename(fresh, s.path)
		}
		reopened, openErr := openFile(s.path)
		if openErr == nil {
			s.db = reopened
		}
		return errors.Join(err, openErr)
	})
}

func (s *Store) copyOpenTo(path string) error {
	target, err := openFile(path)
	if err != nil {
		return err
	}
	err = target.Update(func(to *bolt.Tx) error {
		if err := createBuckets(to); err != nil {
			return err
		}
		return s.db.View(func(from *bolt.Tx) error {
			return from.Bucket(openBucket).ForEach(func(id, _ []byte) error {
				open, err := mustLoad(from, id)
				if err != nil {
					return err
				}
				return save(to, open)
			})
		})
	})
	return errors.Join(err, target.Close())
}
