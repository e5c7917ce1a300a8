// Package lines reads newline-delimited protocol messages of bounded size.
package lines

import (
	"bufio"
	"errors"
	"io"
	"slices"
)

// edgeBytes is how much of each end of an oversized line is kept.
const edgeBytes = 256

// TooLongError reports a line past the limit. The line has been skipped.
type TooLongError struct{ Head, Tail []byte }

func (*TooLongError) Error() string { return "message too long" }

// Read returns the next line with its line break. Unlike bufio.Scanner it survives
// an oversized line, and keeps no large buffer once a large line has passed.
func Read(r *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	var tooLong *TooLongError
	for {
		chunk, err := r.ReadSlice('\n')
		line = append(line, chunk...)
		if tooLong == nil && len(line) > limit+1 {
			tooLong = &TooLongError{Head: slices.Clone(line[:min(edgeBytes, len(line))])}
		}
		if tooLong != nil {
			line = slices.Clone(line[max(len(line)-edgeBytes, 0):])
			tooLong.Tail = line
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && (!errors.Is(err, io.EOF) || len(line) == 0):
			return nil, err
		case tooLong != nil:
			return nil, tooLong
		default:
			return line, nil
		}
	}
}
