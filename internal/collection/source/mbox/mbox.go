// Package mbox reads a mailbox, which is messages one after another.
package mbox

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/mail"
	"strconv"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/eml"
)

// Format is a mailbox as Thunderbird, Apple Mail and Gmail export it.
func Format() content.Format {
	return content.Format{Name: "mbox", Extensions: []string{".mbox"}, MediaTypes: []string{"application/mbox"}, Binary: true, Read: read}
}

var (
	// envelope matches the line that opens a message. It has a time in it, or nothing more.
	envelope = text.Pattern(`^From (?:.*\d:\d\d.*|-? *)\r?\n$`)
	escaped  = text.Pattern(`^>+From `)
)

func read(_ context.Context, file content.File) (*content.Content, error) {
	var messages [][]byte
	afterBlank := true
	for line := range bytes.Lines(bytes.TrimPrefix(file.Data, []byte("\ufeff"))) {
		isBlank := len(bytes.TrimSpace(line)) == 0
		switch last := len(messages) - 1; {
		case afterBlank && envelope().Match(line):
			messages = append(messages, nil)
		case last < 0 && isBlank:
		case last < 0:
			return nil, content.Unreadable(`not a mailbox: it does not start with a "From " line`)
		case line[0] == '>' && escaped().Match(line):
			messages[last] = append(messages[last], line[1:]...)
		default:
			messages[last] = append(messages[last], line...)
		}
		if afterBlank = isBlank; len(messages) > content.MaxInnerFiles {
			break
		}
	}
	inners := make([]content.Inner, len(messages))
	for i, data := range messages {
		inners[i] = inner(strconv.Itoa(i+1), data)
	}
	return file.ReadAll(inners)
}

func inner(number string, data []byte) content.Inner {
	var header mail.Header
	if message, err := mail.ReadMessage(bytes.NewReader(data)); err == nil { // reading it reports a broken one
		header = message.Header
	}
	// Thunderbird leaves a deleted message in the file, and sets this flag.
	const deleted = 0x8
	if flags, _ := strconv.ParseUint(header.Get("X-Mozilla-Status"), 16, 16); flags&deleted != 0 {
		return content.Inner{Place: "message " + number, Heading: "Message " + number, Name: "message.eml", Open: func() (io.Reader, error) {
			return nil, content.Unreadable("deleted")
		}}
	}
	labels := eml.Labels(header)
	whose := number + eml.Whose(cmp.Or(labels.Authors...), labels.PublishedAt)
	return content.Inner{
		Place: "message " + whose, Heading: "Message " + whose, Name: "message.eml",
		Open: func() (io.Reader, error) { return bytes.NewReader(data), nil },
	}
}
