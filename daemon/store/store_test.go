package store

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of a new format")

var start = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func openWith(t testing.TB, questions ...*question.Question) *Store {
	s := must(Open(filepath.Join(t.TempDir(), "store.db")))
	t.Cleanup(func() { _ = s.Close() })
	check(s.Save(questions))
	return s
}

func numbered(n int, summary, reply string) *question.Question {
	at := start.Add(time.Duration(n) * time.Minute)
	q := &question.Question{ID: fmt.Sprint("q", n), Summary: summary, Asker: "shim", AskedAt: at}
	if reply != "" {
		q.Outcome = &question.Outcome{Status: question.Answered, Reply: question.Reply{Text: reply}, At: at}
	}
	return q
}

func ids(questions []*question.Question) string {
	var all []string
	for _, q := range questions {
		all = append(all, q.ID)
	}
	return strings.Join(all, " ")
}

// everyField is what each format's fixture holds: an open and an ended question.
func everyField() []*question.Question {
	ttl := time.Hour
	reply := question.Reply{
		Text: "好的 <b>", Selected: []int{1}, From: question.Inbox,
		Attachments: []question.Attachment{{Name: "shot.png", Path: "/data/shot.png", Size: 3, Width: 4, Height: 5}},
	}
	open := question.Question{
		Key: "KEY", AskedAt: start, ExpiresAt: start.Add(ttl),
		ID: "open", Source: question.Polled, Summary: "Which *store*?", Images: []string{"a.png"}, Project: "/srv/shop",
		Client: "Cursor", Asker: "shim", Conversation: "chat", Remote: true, TTL: &ttl, Fallback: "Nobody answered.",
		Overrides: question.Overrides{Icon: "/icon.png", RemoteImageTimeout: time.Second, RemoteImageMaxBytes: 9},
		Groups: []question.Group{
			{Predefined: true, Options: []question.Option{{Label: "Yes"}}},
			{Title: "Store", Options: []question.Option{{Key: "A", Label: "SQLite", Description: "No server"}}},
		},
		Agent: question.Parked, AgentSince: start, Waits: 2, Draft: reply,
	}
	ended := open
	ended.ID, ended.HandedOver, ended.Late, ended.Successor = "ended", true, []question.Reply{{Text: "late"}}, "open"
	ended.Outcome = &question.Outcome{Status: question.Answered, Reply: reply, Logs: "ok\n", At: start.Add(time.Minute)}
	return []*question.Question{&open, &ended}
}

func TestEveryFormatOpensWhole(t *testing.T) {
	want := everyField()
	fixture := func(format int) string { return fmt.Sprintf("testdata/format-%d.db.gz", format) }
	if *writeFixture {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		must(writer.Write(must(os.ReadFile(openWith(t, want...).path))))
		check(writer.Close())
		check(os.WriteFile(fixture(Format), packed.Bytes(), 0o644))
	}
	for format := 1; format <= Format; format++ {
		path := filepath.Join(t.TempDir(), "store.db")
		check(os.WriteFile(path, must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(fixture(format)))))))), 0o600))
		s := must(Open(path))
		got := append(must(s.OpenQuestions()), must(s.History(question.Search{Text: "好的", Limit: 9})).Questions...)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("format %d reads as %+v", format, got)
		}
		check(s.Close())
	}
}

func TestHistorySearchesAndPages(t *testing.T) {
	s := openWith(t, numbered(1, "Add a CACHE?", "Später"), numbered(2, "Ship?", "yes"), numbered(3, "Drop the cache?", "no"),
		numbered(4, "Cache, still open", ""), numbered(5, "Größe", "cache it"))
	for text, want := range map[string]string{"": "q5 q3 | q2 q1", "cache": "q5 q3 | q1", "SPÄTER  cache": "q1", "absent": ""} {
		var pages []string
		for search := (question.Search{Text: text, Limit: 2}); ; {
			page := must(s.History(search))
			if pages, search.After = append(pages, ids(page.Questions)), page.Next; page.Next == "" {
				break
			}
		}
		if got := strings.Join(pages, " | "); got != want {
			t.Errorf("%q finds %q, want %q", text, got, want)
		}
	}
}

func TestEarlierTurnsKeepToTheirThread(t *testing.T) {
	stranger := numbered(3, "", "x")
	stranger.Asker = "another shim"
	s := openWith(t, numbered(0, "", "x"), numbered(1, "", "x"), numbered(2, "", "x"), stranger, numbered(5, "", "x"))
	if got := ids(must(s.EarlierTurns(numbered(4, "", ""), 2))); got != "q1 q2" {
		t.Errorf("got %q", got)
	}
}

func TestPruneTakesOnlyOldEndedQuestions(t *testing.T) {
	questions := []*question.Question{numbered(0, "open", "")}
	for n := 1; n <= pruneAtOnce+2; n++ {
		questions = append(questions, numbered(n, "", "x"))
	}
	s, last := openWith(t, questions...), questions[len(questions)-1]
	check(s.Prune(last.Outcome.At))
	left := append(must(s.OpenQuestions()), must(s.History(question.Search{Limit: 9})).Questions...)
	if ids(left) != "q0 "+last.ID || must(s.Get("q1")) != nil || must(s.EarlierTurns(last, 9)) != nil {
		t.Errorf("left: %s", ids(left))
	}
}

func TestClearLeavesNoTrace(t *testing.T) {
	s := openWith(t, numbered(1, "secret question", "secret reply"), numbered(2, "still open", ""))
	check(s.ClearHistory())
	check(s.Save([]*question.Question{numbered(3, "afterwards", "")}))
	if bytes.Contains(must(os.ReadFile(s.path)), []byte("secret")) || len(must(os.ReadDir(filepath.Dir(s.path)))) != 1 {
		t.Error("a trace is left")
	}
	if got := ids(must(s.OpenQuestions())); got != "q2 q3" {
		t.Errorf("open: %s", got)
	}
}

func TestBadFileIsRefusedAndLeftAlone(t *testing.T) {
	var questions []*question.Question
	for n := range 200 {
		questions = append(questions, numbered(n, strings.Repeat("x", 500), ""))
	}
	s := openWith(t, questions...)
	good, metaPages := must(os.ReadFile(s.path)), 2*os.Getpagesize()
	check(s.update(func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put(formatKey, fmt.Append(nil, Format+1)) }))

	for name, test := range map[string]struct {
		data []byte
		key  string
	}{
		"newer":       {must(os.ReadFile(s.path)), "error.store_newer"},
		"not a store": {bytes.Repeat([]byte("text "), 9000), "error.store_damaged"},
		"a few bytes": {good[:100], "error.store_damaged"},
		"cut short":   {good[:metaPages*3], "error.store_damaged"},
		"zeroed":      {append(bytes.Clone(good[:metaPages]), make([]byte, len(good)-metaPages)...), "error.store_damaged"},
		"bad record":  {bytes.ReplaceAll(good, []byte(`{"id":"q7"`), []byte("##########")), "error.store_damaged"},
	} {
		dir := must(os.MkdirTemp("", "store")) // Windows cannot delete a file that a failed open still maps
		defer os.RemoveAll(dir)
		path := filepath.Join(dir, "store.db")
		check(os.WriteFile(path, test.data, 0o600))
		opened, err := Open(path)
		if err == nil {
			_, err = opened.OpenQuestions()
			check(opened.Close())
		}
		if !i18n.HasKey(err, test.key) || !bytes.HasPrefix(must(os.ReadFile(path)), test.data) { // on Windows bbolt pads a file as it opens it
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestStoreInUseIsNotCalledDamaged(t *testing.T) {
	t.Parallel()
	if _, err := Open(openWith(t).path); !i18n.HasKey(err, "error.store_in_use") {
		t.Errorf("got %v", err)
	}
}
