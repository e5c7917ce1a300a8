package dialogs

import (
	"bytes"
	"context"
	"io"
	"os"
	"strconv"
	"time"

	"traybridge/internal/i18n"
)

// Dialog is a window that this process or an earlier one opened.
type Dialog struct {
	// Prompt lacks its Text in an orphan.
	Prompt  Prompt
	Started time.Time
	// PID is the process that the window's program runs under.
	PID int

	journal string
	// output is nil in an orphan.
	output io.ReadCloser
}

// Open shows a prompt. With a folder for its journal, the dialog's result survives
// this process; if that cannot be written, the dialog opens all the same.
func Open(prompt Prompt, journals string) (*Dialog, error) {
	run, err := command(prompt)
	if err != nil {
		return nil, err
	}
	d := &Dialog{Prompt: prompt, Started: time.Now()}
	journal := d.startJournal(journals)
	if journal != nil {
		defer journal.Close()
	}
	if d.output, d.PID, err = launch(run, journal); err != nil {
		d.Forget()
		return nil, i18n.NewError("dialog.cannot_start", "cause", err)
	}
	return d, nil
}

// Wait returns the result. When ctx ends, the dialog is closed, and an error comes
// back unless the human was quicker. Words may come beside an error. Call Wait once.
func (d *Dialog) Wait(ctx context.Context) (Result, error) {
	defer context.AfterFunc(ctx, func() { terminate(d.PID) })()
	if d.output == nil {
		return d.awaitJournal()
	}
	defer d.output.Close()
	var printed []byte
	chunk := make([]byte, 16<<10)
	for {
		n, err := d.output.Read(chunk)
		printed = append(printed, chunk[:n]...)
		if _, _, ended := splitStatus(printed); ended || err != nil {
			return d.conclude(printed, time.Now())
		}
		// The program takes longer to end than the answer takes to reach the agent.
		if result, known := certain(d.Prompt, string(printed)); known && len(printed) == n {
			result.At = time.Now()
			return result, nil
		}
	}
}

func (d *Dialog) conclude(printed []byte, at time.Time) (Result, error) {
	output, status, ended := splitStatus(printed)
	if !ended {
		// Some dialogs print each edit, so a killed one still leaves its words.
		result, _ := interpret(d.Prompt, output, -1)
		return Result{Text: result.Text, Ticked: result.Ticked, At: at}, i18n.NewError("dialog.vanished")
	}
	result, err := interpret(d.Prompt, output, status)
	result.At = at
	return result, err
}

// splitStatus reads what launch delivers: the program's output, a NUL, its exit status, a line break.
func splitStatus(printed []byte) (output string, status int, ended bool) {
	before, after, _ := bytes.Cut(printed, []byte{0})
	digits, _, complete := bytes.Cut(after, []byte{'\n'})
	status, err := strconv.Atoi(string(digits))
	return string(before), status, complete && err == nil
}

// Forget removes the journal. Call it once the result is safe elsewhere.
func (d *Dialog) Forget() {
	if d.journal != "" {
		_ = os.Remove(d.journal)
	}
}
