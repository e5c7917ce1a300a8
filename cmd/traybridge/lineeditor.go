package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

const (
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	// The editor holds one line, so pasted breaks and tabs stand in it as symbols.
	breakSymbol, tabSymbol = "␤", "␉"
	// spillAt is short of the 4,096 characters at which the editor starts to drop keys.
	spillAt = 4000
)

// readLine edits a reply until Enter. An empty line sends nothing, and neither does
// a pasted line break. It returns the text so far with any error.
func readLine(ctx context.Context, onFirstKey func(string)) (string, error) {
	input := int(os.Stdin.Fd())
	saved, err := term.MakeRaw(input)
	if err != nil {
		return "", err
	}
	editor := newLineEditor(onFirstKey)
	editor.SetBracketedPasteMode(true)
	done := make(chan error, 1)
	go func() { done <- editor.read() }()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	editor.SetBracketedPasteMode(false)
	restoreErr := term.Restore(input, saved)
	if err != nil {
		fmt.Fprintln(os.Stderr)
	}
	return editor.text(), cmp.Or(err, restoreErr)
}

// lineEditor remembers what was typed, which term.Terminal drops when interrupted.
type lineEditor struct {
	*term.Terminal
	mu            sync.Mutex
	spilled, line string
}

func newLineEditor(onFirstKey func(string)) *lineEditor {
	e := &lineEditor{Terminal: term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&pasteReader{}, os.Stderr}, "> ")}
	if width, height, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		_ = e.SetSize(width, height)
	}
	var first sync.Once
	e.AutoCompleteCallback = func(line string, position int, key rune) (string, int, bool) {
		if !unicode.IsGraphic(key) {
			return "", 0, false
		}
		if !unicode.IsSpace(key) {
			first.Do(func() { onFirstKey(string(key)) })
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		if utf8.RuneCountInString(line) < spillAt {
			e.line = line[:position] + string(key) + line[position:]
			return "", 0, false
		}
		e.spilled, e.line = e.spilled+line[:position], string(key)+line[position:]
		return e.line, utf8.RuneLen(key), true
	}
	return e
}

func (e *lineEditor) read() error {
	for {
		line, err := e.ReadLine()
		if err != nil {
			return exitStatus(1) // Ctrl-C or Ctrl-D
		}
		e.mu.Lock()
		e.line = line
		e.mu.Unlock()
		if strings.TrimSpace(e.text()) != "" {
			return nil
		}
	}
}

func (e *lineEditor) text() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return strings.NewReplacer(breakSymbol, "\n", tabSymbol, "\t").Replace(e.spilled + e.line)
}

// pasteReader turns a bracketed paste on standard input into plain typing.
type pasteReader struct {
	ready bytes.Buffer
}

func (p *pasteReader) Read(into []byte) (int, error) {
	var input []byte
	for p.ready.Len() == 0 {
		chunk := make([]byte, 4096)
		n, err := os.Stdin.Read(chunk)
		if err != nil {
			return 0, err
		}
		input = append(input, chunk[:n]...)
		if bytes.LastIndex(input, []byte(pasteStart)) <= bytes.LastIndex(input, []byte(pasteEnd)) {
			p.ready.WriteString(flattenPastes(string(input)))
			input = nil
		}
	}
	return p.ready.Read(into)
}

func flattenPastes(input string) string {
	symbols := strings.NewReplacer("\r\n", breakSymbol, "\r", breakSymbol, "\n", breakSymbol, "\t", tabSymbol)
	parts := strings.Split(input, pasteStart)
	for i, part := range parts[1:] {
		pasted, typed, _ := strings.Cut(part, pasteEnd)
		parts[i+1] = symbols.Replace(pasted) + typed
	}
	return strings.Join(parts, "")
}
