// Package web holds the few HTTP helpers that the inbox's features share.
package web

import (
	"encoding/json"
	"errors"
	"net/http"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// MaxBodyBytes has room for the longest reply, however it is escaped.
const MaxBodyBytes = 8 * question.MaxTextBytes

// JSON is a handler that answers with a value, or with an error for people to read.
type JSON func(*http.Request) (any, error)

func (handle JSON) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	value, err := handle(r)
	if err != nil {
		WriteError(w, err)
		return
	}
	Write(w, http.StatusOK, value)
}

// Read decodes a request's JSON body.
func Read[T any](r *http.Request) (value T, err error) {
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, MaxBodyBytes)).Decode(&value); err != nil {
		return value, i18n.NewError("web.bad_request", "cause", err)
	}
	return value, nil
}

// Failure is an error as a page gets it. With Key and Args, the page can say it in its own language.
type Failure struct {
	Key     string `json:"key,omitempty"`
	Args    []any  `json:"args,omitempty"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// Describe returns nil for no error.
func Describe(err error) *Failure {
	if err == nil {
		return nil
	}
	var failure Failure
	failure.Message, failure.Hint = i18n.Current().Explain(err)
	if known, is := errors.AsType[*i18n.Error](err); is {
		failure.Key, failure.Args = known.Key, known.Args
	}
	return &failure
}

// WriteError answers with a Failure, and the status that suits it.
func WriteError(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	switch failure := Describe(err); failure.Key {
	case "":
	case question.ErrUnknown:
		status = http.StatusNotFound
	case question.ErrEnded:
		status = http.StatusConflict
	default:
		status = http.StatusBadRequest
	}
	Refuse(w, status, err)
}

// Refuse answers with a Failure and the given status.
func Refuse(w http.ResponseWriter, status int, err error) { Write(w, status, Describe(err)) }

// Write answers with a value as JSON.
func Write(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // fails only when the browser has gone
}
