// Package eml reads saved mail, with the attachments that are documents.
package eml

import (
	"cmp"
	"context"
	"net/mail"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/webpage"
)

// Format is a mail message.
func Format() content.Format {
	return content.Format{Name: "EML", Extensions: []string{".eml"}, MediaTypes: []string{"message/rfc822"}, Read: read}
}

// Labels are a message's subject, date and sender.
func Labels(header mail.Header) (m content.Meta) {
	m.Declare("title", decode(header.Get("Subject")))
	if date, err := header.Date(); err == nil {
		m.PublishedAt = date.Format(time.DateOnly)
	}
	if from, err := (&mail.AddressParser{WordDecoder: words()}).Parse(header.Get("From")); err == nil {
		m.AddAuthor(cmp.Or(from.Name, from.Address))
	}
	return m
}

// Whose ends the name of a message with what is known of it, as in " (Ada Lee, 2026-05-04)".
func Whose(known ...string) string {
	if known = slices.DeleteFunc(known, func(s string) bool { return s == "" }); len(known) == 0 {
		return ""
	}
	return " (" + strings.Join(known, ", ") + ")"
}

type reader struct {
	attachments []Part
	size        int // the lines and elements of all parts together
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	message, err := Parse(file.Data)
	if err != nil {
		return nil, err
	}
	c := &content.Content{Meta: Labels(message.Header), Root: content.NewRoot(), ShowsLabels: true}
	for _, name := range []string{"From", "To", "Cc", "Date"} {
		if value := message.Header.Get(name); value != "" {
			content.AddText(content.AddItem(c.Root, 0), name+": "+decode(value))
		}
	}
	var r reader
	lines, err := r.part(message)
	if err == nil {
		err = addLines(c.Root, lines, "Reply"+Whose(cmp.Or(c.Authors...), c.PublishedAt))
	}
	for i := 0; i < len(r.attachments) && err == nil; i++ {
		name := cmp.Or(r.attachments[i].Name, "without a name")
		_, err = file.AddInner(c.Root, r.attachments[i].Inner("attachment "+name, "Attachment: "+name))
	}
	return c, err
}

// part returns the lines that p adds to the body, and sets its attachments aside.
func (r *reader) part(p Part) (lines []line, err error) {
	switch {
	case p.Type == "multipart/encrypted", p.Type == "application/pkcs7-mime", p.Type == "application/x-pkcs7-mime":
		return nil, content.Unreadable("encrypted mail")
	case strings.HasPrefix(p.Type, "multipart/"):
		return r.multipart(p)
	case p.Name != "" || p.Type != "" && p.Type != "text/plain" && p.Type != "text/html":
		r.attachments = append(r.attachments, p)
		return nil, nil
	case p.Err != nil:
		return nil, p.Err
	case p.Type == "text/html":
		var root *html.Node
		if root, err = webpage.Parse(p.File); err != nil {
			return nil, err
		}
		content.KeepVisible(root)
		for range root.Descendants() {
			r.size++
		}
		lines = htmlLines(root)
	default:
		var s string
		s, err = p.Text()
		if r.size += 2 * strings.Count(s, "\n"); r.size <= content.MaxItems {
			lines = plainLines(s)
		}
	}
	if r.size > content.MaxItems {
		return nil, content.Unreadable("mail of more than %d lines or %d elements", content.MaxItems/2, content.MaxItems)
	}
	return lines, err
}

// multipart reads every part or, of alternatives, the last that has text, which is the one that a mail program shows.
// Only the body must be readable. A later part that is not is named, like an attachment.
func (r *reader) multipart(p Part) (lines []line, _ error) {
	alternatives := p.Type == "multipart/alternative"
	if p.Err != nil && (len(p.Parts) == 0 || p.Parts[len(p.Parts)-1].Err == nil) {
		p.Parts = append(p.Parts, Part{Err: p.Err}) // so that the loss of the remaining parts is named
	}
	for i, part := range p.Parts {
		isAttached := strings.HasPrefix(strings.ToLower(part.Header.Get("Content-Disposition")), "attachment")
		if p.Type == "multipart/related" && strings.HasPrefix(part.Type, "image/") && !isAttached {
			continue // the body shows it, and so has a mark for it
		}
		switch next, err := r.part(part); {
		case err != nil && (i == 0 || alternatives):
			return nil, err
		case err != nil:
			r.attachments = append(r.attachments, Part{File: content.File{Name: part.Name, ContentType: "message/rfc822"}, Err: err})
		case alternatives && slices.ContainsFunc(next, func(l line) bool { return !l.isBlank() }):
			lines = next
		default:
			lines = append(lines, next...)
		}
	}
	return lines, nil
}
