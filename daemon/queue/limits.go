package queue

import (
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const maxIDBytes = 64

func checkRequest(request *question.Request) error {
	options := request.Options()
	besideSummary := len(request.Project) + len(request.Client) + len(request.Conversation)
	for _, group := range request.Groups {
		besideSummary += len(group.Title)
	}
	for _, option := range options {
		besideSummary += len(option.Key) + len(option.Label) + len(option.Description)
	}
	switch {
	case request.ID == "" || len(request.ID) > maxIDBytes:
		return errUnknown(request.ID)
	case len(request.Summary) > question.MaxTextBytes:
		return i18n.NewError("limit.summary", "size", len(request.Summary))
	case len(options) > question.MaxOptions:
		return i18n.NewError("limit.options", "count", len(options), "limit", question.MaxOptions)
	case besideSummary > question.MaxTextBytes:
		return i18n.NewError("limit.option_text", "size", besideSummary)
	case len(request.Images) > question.MaxImages:
		return i18n.NewError("limit.images", "count", len(request.Images), "limit", question.MaxImages)
	}
	return nil
}

func checkReply(asked *question.Question, reply question.Reply) error {
	if len(reply.Text) > question.MaxTextBytes {
		return i18n.NewError("limit.reply", "size", len(reply.Text))
	}
	if len(reply.Attachments) > question.MaxImages {
		return i18n.NewError("limit.attachments", "count", len(reply.Attachments), "limit", question.MaxImages)
	}
	count := len(asked.Options())
	for _, index := range reply.Selected {
		if index < 0 || index >= count {
			return i18n.NewError("error.no_such_option", "number", index+1, "n", count)
		}
	}
	return nil
}
