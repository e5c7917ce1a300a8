package i18n

import (
	"errors"
	"fmt"
	"strings"
)

// Error is a failure that people read. It stays a key with arguments until it is
// shown, so that it crosses the socket and appears in the reader's own language.
// The message "KEY.hint", if there is one, names the next step.
type Error struct {
	Key   string `json:"key"`
	Args  []any  `json:"args,omitempty"`
	cause error
}

// NewError takes args as T does. An argument that is an error becomes the cause.
func NewError(key string, args ...any) error {
	e := &Error{Key: key}
	for _, arg := range args {
		if cause, isError := arg.(error); isError {
			e.cause = cause
		}
		e.Args = append(e.Args, portable(arg))
	}
	return e
}

// portable returns an argument as it comes back from JSON: text, or the key and arguments of a cause.
func portable(arg any) any {
	switch arg := arg.(type) {
	case *Error:
		return map[string]any{"key": arg.Key, "args": arg.Args}
	case map[string]any:
		return arg
	}
	return fmt.Sprint(arg)
}

func (l Language) spell(arg any) string {
	cause, nested := portable(arg).(map[string]any)
	if !nested {
		return fmt.Sprint(arg)
	}
	args, _ := cause["args"].([]any)
	return l.T(fmt.Sprint(cause["key"]), args...)
}

func (e *Error) Error() string { return T(e.Key, e.Args...) }
func (e *Error) Unwrap() error { return e.cause }

// HasKey reports whether err is the catalogue error with this key.
func HasKey(err error, key string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Key == key
}

// Explain returns the cause of any error and, where the catalogue has one, a hint.
func (l Language) Explain(err error) (cause, hint string) {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err.Error(), ""
	}
	if _, has := l.Messages()[e.Key+".hint"]; has {
		hint = l.T(e.Key+".hint", e.Args...)
	}
	return l.T(e.Key, e.Args...), hint
}

// Describe returns Explain's cause and hint as one text, a line each.
func (l Language) Describe(err error) string {
	cause, hint := l.Explain(err)
	return strings.TrimSpace(cause + "\n" + hint)
}
