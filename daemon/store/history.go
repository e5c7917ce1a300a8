package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	timeBytes   = 8
	threadBytes = 16
	// pageBytes ends a page early, so that it fits one protocol message however long the questions are.
	pageBytes = 4 << 20
)

func timeKey(at time.Time, id string) []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(max(at.UnixNano(), 0))), id...)
}

func threadKey(q *question.Question) []byte {
	thread := sha256.Sum256([]byte(q.Thread()))
	return slices.Concat(thread[:threadBytes], timeKey(q.AskedAt, q.ID))
}

// index files an ended question under its end time and its conversation.
func index(tx *bolt.Tx, q *question.Question) error {
	history, key, text := tx.Bucket(historyBucket), timeKey(q.Outcome.At, q.ID), searchText(q)
	if bytes.Equal(history.Get(key), text) {
		return nil
	}
	history.FillPercent = 1 // keys only grow
	return errors.Join(history.Put(key, text), tx.Bucket(threadBucket).Put(threadKey(q), nil))
}

func searchText(q *question.Question) []byte {
	listing := q.Listing()
	parts := slices.Concat([]string{q.Summary, listing.Reply, listing.Draft, q.Project, q.Client}, listing.Options, listing.LateReplies)
	return []byte(strings.ToLower(strings.Join(parts, "\n")))
}

// History returns a page of ended questions, newest first.
func (s *Store) History(search question.Search) (page question.Page, err error) {
	after, err := hex.DecodeString(search.After)
	if err != nil {
		return page, i18n.NewError("error.history_page")
	}
	words := bytes.Fields([]byte(strings.ToLower(search.Text)))
	err = s.view(func(tx *bolt.Tx) error {
		if len(words) > 0 {
			defer releasePages(tx)
		}
		cursor := tx.Bucket(historyBucket).Cursor()
		size, last := 0, after
		for key, text := lastBefore(cursor, after); key != nil; key, text = cursor.Prev() {
			if slices.ContainsFunc(words, func(word []byte) bool { return !bytes.Contains(text, word) }) {
				continue
			}
			if len(page.Questions) >= search.Limit || size >= pageBytes {
				page.Next = hex.EncodeToString(last)
				return nil
			}
			found, err := mustLoad(tx, key[timeBytes:])
			if err != nil {
				return err
			}
			page.Questions = append(page.Questions, found)
			size, last = size+len(text)+len(found.Outcome.Logs), key
		}
		return nil
	})
	return page, err
}

// lastBefore moves to the greatest key below limit, or to the very last for an empty limit.
func lastBefore(cursor *bolt.Cursor, limit []byte) (key, value []byte) {
	if len(limit) > 0 {
		if next, _ := cursor.Seek(limit); next != nil {
			return cursor.Prev()
		}
	}
	return cursor.Last()
}

// EarlierTurns returns up to limit ended questions of q's thread that were asked
// before it, oldest first.
func (s *Store) EarlierTurns(q *question.Question, limit int) (turns []*question.Question, err error) {
	own := threadKey(q)
	err = s.view(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(threadBucket).Cursor()
		for key, _ := lastBefore(cursor, own); len(turns) < limit && bytes.HasPrefix(key, own[:threadBytes]); key, _ = cursor.Prev() {
			turn, err := mustLoad(tx, key[threadBytes+timeBytes:])
			if err != nil {
				return err
			}
			turns = append(turns, turn)
		}
		return nil
	})
	slices.Reverse(turns)
	return turns, err
}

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
