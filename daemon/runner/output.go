package runner

import (
	"bytes"
	"io"
	"os"
	"strings"
	"sync"

	"traybridge/internal/wake"
)

const (
	// tailBytes of the output stay in memory; the whole of it is only on disk.
	tailBytes = 256 << 10
	// maxLogFile keeps a command that prints for ever from filling the disk.
	maxLogFile = 512 << 20
	// maxLines is the most that a window is sent at once, and keeps.
	maxLines  = 2000
	readBytes = 64 << 10

	terminalRows, terminalColumns = 50, 120
)

// output is what one command has printed.
type output struct {
	path    string
	changed wake.Signal

	mu    sync.Mutex
	tail  []byte
	total int64
	// incomplete: the log file lacks the end.
	incomplete bool
}

// collect reads until the command's end of the stream closes.
func (o *output) collect(stream io.Reader, log *os.File) {
	defer log.Close()
	var plain plainLine
	var logged int64
	record := func(raw []byte) {
		text := plain.convert(raw)
		if logged += int64(len(text)); logged <= maxLogFile {
			if _, err := log.Write(text); err == nil {
				return
			}
		}
		logged = maxLogFile
		o.mu.Lock()
		o.incomplete = true
		o.mu.Unlock()
	}
	buffer, held := make([]byte, readBytes), 0
	for {
		n, err := stream.Read(buffer[held:])
		fresh := buffer[held : held+n]
		o.add(fresh)
		held += n
		// An unfinished line waits, so that an escape sequence is not cut in two.
		whole := bytes.LastIndexByte(buffer[:held], '\n') + 1
		if err != nil || (whole == 0 && held == len(buffer)) {
			whole = held
		}
		if whole > 0 {
			record(buffer[:whole])
			held = copy(buffer, buffer[whole:held])
		}
		if err != nil {
			return
		}
	}
}

func (o *output) add(raw []byte) {
	o.mu.Lock()
	if len(o.tail)+len(raw) > 2*tailBytes {
		o.tail = o.tail[:copy(o.tail, o.tail[len(o.tail)-tailBytes:])]
	}
	o.tail = append(o.tail, raw...)
	o.total += int64(len(raw))
	o.mu.Unlock()
	o.changed.Fire()
}

func (o *output) size() int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.total
}

// since returns the output from an offset on, or its last lines if that is too much.
func (o *output) since(offset int64, mostLines int) (raw []byte, end int64, skipped bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	wanted := o.total - min(max(offset, 0), o.total)
	raw = o.tail[len(o.tail)-int(min(wanted, int64(len(o.tail)), tailBytes)):]
	if first := bytes.IndexByte(raw, '\n'); int64(len(raw)) < wanted && first >= 0 && first < len(raw)/2 {
		raw = raw[first+1:]
	}
	start := len(raw)
	for lines := 0; lines <= mostLines && start >= 0; lines++ {
		start = bytes.LastIndexByte(raw[:start], '\n')
	}
	raw = raw[start+1:]
	return bytes.Clone(raw), o.total, int64(len(raw)) < wanted
}

// cursor is a window's place in the output. The zero value is the start.
type cursor struct {
	// line is the offset of the unfinished line, and style holds at its start.
	line  int64
	style Style
	seen  int64
}

// Update is what a window must draw to catch up.
type Update struct {
	// First starts the window afresh, and so does Skipped, which says that output was
	// left out. Otherwise the window drops its last Erase lines, then adds Lines.
	First      bool   `json:"first,omitempty"`
	Skipped    bool   `json:"skipped,omitempty"`
	Erase      int    `json:"erase,omitempty"`
	Lines      []Line `json:"lines"`
	Unfinished Line   `json:"unfinished"`
}

func (o *output) update(at *cursor) Update {
	raw, end, skipped := o.since(at.line, maxLines)
	drawn := screen{lines: []Line{}}
	if !skipped {
		drawn.style = at.style
	}
	unfinished := drawn.draw(raw)
	for i := range drawn.lines {
		drawn.lines[i].Level = level(drawn.lines[i].plain())
	}
	unfinished.Level = level(unfinished.plain())
	lineStart := end - int64(len(raw)-bytes.LastIndexByte(raw, '\n')-1)
	*at = cursor{line: lineStart, style: drawn.style, seen: end}
	return Update{Skipped: skipped, Erase: drawn.erased, Lines: drawn.lines, Unfinished: unfinished}
}

// plainTail returns at most limit bytes from the end, as plain text.
func (o *output) plainTail(limit int) (text string, cut bool) {
	raw, _, cut := o.since(0, limit)
	var drawn screen
	unfinished := drawn.draw(raw)
	var all strings.Builder
	for _, line := range drawn.lines {
		all.WriteString(line.plain() + "\n")
	}
	text = all.String() + unfinished.plain()
	if len(text) <= limit {
		return text, cut
	}
	text = text[len(text)-limit:]
	if first := strings.IndexByte(text, '\n'); first >= 0 && first < limit/8 {
		text = text[first+1:]
	}
	return strings.ToValidUTF8(text, ""), true
}
