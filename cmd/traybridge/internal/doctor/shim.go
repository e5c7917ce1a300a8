package doctor

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/version"
)

// patience is longer than the shim's own for starting the daemon, so that its reason arrives.
const patience = 25 * time.Second

func (r *report) checkShim(ctx context.Context, program string) (runs bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	l := r.on("shim")
	output, err := exec.CommandContext(ctx, program, "--version").Output()
	shimVersion := strings.TrimSpace(strings.TrimPrefix(string(output), "mcp-shim"))
	switch {
	case err != nil:
		l.add(Broken, i18n.NewError("doctor.shim.silent", "path", program, "cause", err))
	case shimVersion != version.Version:
		l.add(Warning, i18n.NewError("doctor.shim.version", "path", program, "version", question.Excerpt(shimVersion, 40), "own", version.Version))
	default:
		l.fine(i18n.T("doctor.version", "path", program, "version", shimVersion))
	}
	return err == nil
}

// checkRoundTrip waits for a question that does not exist. Only the daemon can say so,
// having looked in its queue and its store; and with no question made, nothing pops
// up, no rule fires and the history stays as it was.
func (r *report) checkRoundTrip(ctx context.Context, parts Parts) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	l, id, start := r.on("round_trip"), question.NewID(), time.Now()
	said, err := parts.Feedback(ctx, map[string]any{"question_id": id})
	if err != nil {
		said = err.Error()
	}
	if strings.HasPrefix(said, i18n.English.T(question.ErrUnknown, "id", id)) {
		l.fine(i18n.T("doctor.round_trip.fine", "duration", time.Since(start).Round(time.Millisecond)))
		return
	}
	cause, _, _ := strings.Cut(said, " Nothing was approved.") // the rest is advice for a model
	l.add(Broken, i18n.NewError("doctor.round_trip.failed", "cause", cause, "log", parts.Dirs.LogFile()))
}
