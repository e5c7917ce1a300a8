package inbox

import (
	"context"
	"net/http"

	"traybridge/internal/question"
	"traybridge/internal/web"
)

const historyPage = 50

// history is the store's, with what the queue knows of agents that are still expected.
func (s *Server) history(search question.Search) (question.Page, error) {
	page, err := s.parts.History.History(search)
	for i, q := range page.Questions {
		page.Questions[i] = s.parts.Queue.Current(q)
	}
	return page, err
}

func (s *Server) getHistory(r *http.Request) (any, error) {
	page, err := s.history(question.Search{Text: r.FormValue("search"), After: r.FormValue("after"), Limit: historyPage})
	rows := []row{}
	for _, q := range page.Questions {
		rows = append(rows, rowOf(q, ""))
	}
	return message{"rows": rows, "next": page.Next}, err
}

func (s *Server) clearHistory(*http.Request) (any, error) { return nil, s.parts.ClearHistory() }

func (s *Server) exportHistory(w http.ResponseWriter, r *http.Request) {
	format, err := ParseFormat(r.FormValue("format"))
	if err != nil {
		web.WriteError(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	if Export(w, format, r.FormValue("search"), s.history) != nil {
		panic(http.ErrAbortHandler) // half an export must not pass for a whole one
	}
}

// feedHistory sends the id of the newest ended question whenever there is another.
func (s *Server) feedHistory(ctx context.Context, _ string, send func(any) error) error {
	told := "nothing yet"
	return web.Follow(ctx, s.parts.Queue.Changed, func() error {
		page, err := s.parts.History.History(question.Search{Limit: 1})
		newest := ""
		if len(page.Questions) > 0 {
			newest = page.Questions[0].ID
		}
		if err != nil || newest == told {
			return err
		}
		told = newest
		return send(newest)
	})
}
