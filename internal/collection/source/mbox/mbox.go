// Package mbox reads a mailbox, which is messages one after another.
package mbox

import (
	"bytes"
	"cmp"
	"context"
	"net/mail"
	"strconv"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/eml"
)

// Format is a mailbox as Thunderbird, Apple Mail and Gmail export it.
func Format() content.Format {
	return content.Format{Name: "mbox", Extensions: []string{".mbox"}, MediaTypes: []string{"application/mbox"}, Binary: true, Incidental: true, Read: read}
}

var (
	// envelope matches the line that opens a message, which has a time in it or nothing more, and the start of the header.
	envelope = text.Pattern(`^From (?:.*\d:\d\d.*|-? *)\r?\n[\w-]+:`)
	escaped  = text.Pattern(`^>+From `)
)

func read(_ context.Context, file content.File) (*content.Content, error) {
	var messages [][]byte
	rest := bytes.TrimLeft(eml.Normalize(file.Data), " \r\n")
	for line := range bytes.Lines(rest) {
		switch last := len(messages) - 1; {
		case line[0] == 'F' && envelope().Match(rest):
			messages = append(messages, nil)
		case last < 0:
			return nil, content.Unreadable(`not a mailbox: it does not start with a "From " line`)
		case line[0] == '>' && escaped().Match(line):
			messages[last] = append(messages[last], line[1:]...)
		default:
			messages[last] = append(messages[last], line...)
		}
		if rest = rest[len(line):]; len(messages) > content.MaxInnerFiles {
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
	part, labels := eml.Part{File: content.File{Name: "message.eml", Data: data}}, eml.Labels(header)
	// Thunderbird leaves a deleted message in the file, and sets this flag.
	const deleted = 0x8
	if flags, _ := strconv.ParseUint(header.Get("X-Mozilla-Status"), 16, 16); flags&deleted != 0 {
		part.Err, labels = content.Unreadable("deleted"), content.Meta{}
	}
	whose := number + eml.Whose(cmp.Or(labels.Authors...), labels.PublishedAt)
	return part.Inner("message "+whose, "Message "+whose)
}
