// Package store keeps questions and their history in one bbolt file.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Format is the version of the file's layout. Raising it takes a migration and a
// fixture of the new format in testdata.
const Format = 1

var (
	metaBucket = []byte("meta")
	// asked and state are apart, so that saving a draft does not rewrite a long summary.
	askedBucket   = []byte("asked")   // id → question.Asked
	stateBucket   = []byte("state")   // id → question.State
	openBucket    = []byte("open")    // id → nothing
	historyBucket = []byte("history") // end time, id → lower-case text to search
	threadBucket  = []byte("threads") // thread hash, time asked, id → nothing

	buckets   = [][]byte{metaBucket, askedBucket, stateBucket, openBucket, historyBucket, threadBucket}
	formatKey = []byte("format")
)

// Store is safe for concurrent use.
type Store struct {
	path string
	// swap is held for writing only while the file is replaced or closed.
	swap sync.RWMutex
	db   *bolt.DB
}

// Open creates the file if there is none. It leaves a damaged or newer file untouched.
func Open(path string) (*Store, error) {
	s := &Store{path: path}
	err := s.guard(func() (err error) {
		s.db, err = openFile(path)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := s.checkFormat(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func openFile(path string) (*bolt.DB, error) {
	return bolt.Open(path, 0o600, &bolt.Options{Timeout: 2 * time.Second, FreelistType: bolt.FreelistMapType})
}

func (s *Store) checkFormat() error {
	fresh := false
	err := s.view(func(tx *bolt.Tx) error {
		if first, _ := tx.Cursor().First(); first == nil {
			fresh = true
			return nil
		}
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return errors.New("no format version")
		}
		format, err := strconv.Atoi(string(meta.Get(formatKey)))
		if format > Format {
			return i18n.NewError("error.store_newer", "path", s.path, "found", format, "known", Format)
		}
		return err
	})
	if err != nil || !fresh {
		return err
	}
	return s.update(createBuckets)
}

func createBuckets(tx *bolt.Tx) error {
	for _, name := range buckets {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(Format)))
}

// Close waits for running reads and writes.
func (s *Store) Close() error {
	s.swap.Lock()
	defer s.swap.Unlock()
	return s.db.Close()
}

func (s *Store) view(read func(*bolt.Tx) error) error {
	s.swap.RLock()
	defer s.swap.RUnlock()
	return s.guard(func() error { return s.db.View(read) })
}

func (s *Store) update(write func(*bolt.Tx) error) error {
	s.swap.RLock()
	defer s.swap.RUnlock()
	return s.guard(func() error { return s.db.Update(write) })
}

// guard names the cause of a failure. On a damaged page bbolt panics, or reads
// past the end of the mapped file; both become errors here.
func (s *Store) guard(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
		err = s.explain(err)
	}()
	return use()
}

func (s *Store) explain(err error) error {
	if _, explained := errors.AsType[*i18n.Error](err); err == nil || explained {
		return err
	}
	if errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
		return i18n.NewError(question.ErrClosed)
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		return i18n.NewError("error.store_in_use", "path", s.path)
	}
	key := "error.store_damaged"
	if _, system := errors.AsType[syscall.Errno](err); system || strings.Contains(err.Error(), "file resize") {
		key = "error.store_io"
	}
	return i18n.NewError(key, "path", s.path, "cause", err)
}

// Get returns nil for an unknown id.
func (s *Store) Get(id string) (found *question.Question, err error) {
	err = s.view(func(tx *bolt.Tx) (err error) {
		found, err = load(tx, []byte(id))
		return err
	})
	return found, err
}

// OpenQuestions returns the questions without an outcome, in no order.
func (s *Store) OpenQuestions() (open []*question.Question, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return tx.Bucket(openBucket).ForEach(func(id, _ []byte) error {
			loaded, err := mustLoad(tx, id)
			open = append(open, loaded)
			return err
		})
	})
	return open, err
}

// Save writes all of the questions durably, or none.
func (s *Store) Save(questions []*question.Question) error {
	return s.update(func(tx *bolt.Tx) error {
		releasePages(tx)
		for _, q := range questions {
			if err := save(tx, q); err != nil {
				return err
			}
		}
		return nil
	})
}

func load(tx *bolt.Tx, id []byte) (*question.Question, error) {
	asked := tx.Bucket(askedBucket).Get(id)
	if asked == nil {
		return nil, nil
	}
	var q question.Question
	return &q, errors.Join(json.Unmarshal(asked, &q.Asked), json.Unmarshal(tx.Bucket(stateBucket).Get(id), &q.State))
}

func mustLoad(tx *bolt.Tx, id []byte) (*question.Question, error) {
	q, err := load(tx, id)
	if q == nil {
		return nil, fmt.Errorf("question %q is listed but missing", id)
	}
	return q, err
}

func save(tx *bolt.Tx, q *question.Question) error {
	id := []byte(q.ID)
	if asked := tx.Bucket(askedBucket); asked.Get(id) == nil {
		if err := errors.Join(putJSON(asked, id, q.Asked), tx.Bucket(openBucket).Put(id, nil)); err != nil {
			return err
		}
	}
	if !q.Open() {
		if err := errors.Join(tx.Bucket(openBucket).Delete(id), index(tx, q)); err != nil {
			return err
		}
	}
	return putJSON(tx.Bucket(stateBucket), id, q.State)
}

func putJSON(bucket *bolt.Bucket, key []byte, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, data)
}
