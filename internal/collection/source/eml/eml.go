// Package eml reads saved mail, with the attachments that are documents.
package eml

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/plain"
	"compendium/internal/collection/source/webpage"
)

// Format is a mail message.
func Format() content.Format {
	return content.Format{Name: "EML", Extensions: []string{".eml"}, MediaTypes: []string{"message/rfc822"}, Read: read}
}

const (
	maxParts = 200
	maxDepth = 16
)

var isBinary = text.Pattern(`Content-Transfer-Encoding: *(?i:binary)`)

var errBroken = &content.UnreadableError{Reason: "broken mail"}

type reader struct {
	file        content.File
	attachments *html.Node
	words       mime.WordDecoder
	parts       int
	nodes       int
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	data := bytes.TrimPrefix(file.Data, []byte("\ufeff"))
	if !isBinary().Match(data) {
		// An editor or a copy between systems can leave any kind of line end.
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if bytes.HasPrefix(data, []byte("From ")) { // the line that a mailbox puts first
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	message, err := mail.ReadMessage(bytes.NewReader(data))
	if err != nil {
		return nil, errBroken
	}
	c := &content.Content{Root: content.NewRoot()}
	r := reader{file: file, attachments: content.NewRoot(), words: mime.WordDecoder{CharsetReader: charset.NewReaderLabel}}
	c.Declare("title", r.decode(message.Header.Get("Subject")))
	if date, err := message.Header.Date(); err == nil {
		c.PublishedAt = date.Format(time.DateOnly)
	}
	if from, err := (&mail.AddressParser{WordDecoder: &r.words}).Parse(message.Header.Get("From")); err == nil {
		c.AddAuthor(cmp.Or(from.Name, from.Address))
	}
	for _, name := range []string{"From", "To", "Cc", "Date"} {
		if value := message.Header.Get(name); value != "" {
			content.AddText(content.AddItem(c.Root, 0), name+": "+r.decode(value))
		}
	}
	err = r.part(c.Root, textproto.MIMEHeader(message.Header), message.Body, 0)
	content.MoveChildren(r.attachments, c.Root)
	return c, err
}

func (r *reader) decode(header string) string {
	if decoded, err := r.words.DecodeHeader(header); err == nil {
		header = decoded
	}
	return strings.ToValidUTF8(header, "\ufffd")
}

func (r *reader) part(parent *html.Node, header textproto.MIMEHeader, body io.Reader, depth int) error {
	if r.parts++; r.parts > maxParts || depth > maxDepth {
		return content.Unreadable("mail of more than %d parts, or %d levels of them", maxParts, maxDepth)
	}
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // none means plain text
	switch {
	case kind == "multipart/encrypted", kind == "application/pkcs7-mime", kind == "application/x-pkcs7-mime":
		return content.Unreadable("encrypted mail")
	case strings.HasPrefix(kind, "multipart/"):
		return r.multipart(parent, multipart.NewReader(body, parameters["boundary"]), kind == "multipart/alternative", depth)
	}
	switch strings.ToLower(strings.TrimSpace(header.Get("Content-Transfer-Encoding"))) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, transform.NewReader(body, runes.Remove(runes.In(unicode.White_Space))))
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return errBroken
	}
	disposition, names, _ := mime.ParseMediaType(header.Get("Content-Disposition")) // none means inline
	file := content.File{Name: r.decode(cmp.Or(names["filename"], parameters["name"])), ContentType: header.Get("Content-Type"), Data: data}
	switch {
	case kind == "message/rfc822":
		file.Name = cmp.Or(file.Name, "message.eml")
	case file.Name != "" && (disposition != "inline" || !strings.HasPrefix(kind, "image/")):
	case kind == "text/html":
		return r.html(parent, file)
	case kind == "text/plain" || kind == "":
		s, err := file.Text()
		if r.nodes += strings.Count(s, "\n"); r.nodes > content.MaxItems/2 {
			return content.Unreadable("mail of more than %d lines", content.MaxItems/2)
		}
		return cmp.Or(err, addPlain(parent, s))
	default:
		return nil
	}
	return r.attach(file)
}

// multipart reads every part or, of alternatives, the last that has text, which is the one that a mail program shows.
func (r *reader) multipart(parent *html.Node, parts *multipart.Reader, alternatives bool, depth int) error {
	shown := content.NewRoot()
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			content.MoveChildren(shown, parent)
			return nil
		} else if err != nil {
			return errBroken
		}
		next := content.NewRoot()
		if err := r.part(next, part.Header, part, depth+1); err != nil {
			return err
		}
		if alternatives && content.InkIn(next) > 0 {
			shown = content.NewRoot()
		}
		content.MoveChildren(next, shown)
	}
}

func (r *reader) html(parent *html.Node, file content.File) error {
	root, err := webpage.Parse(file)
	if err != nil {
		return err
	}
	content.KeepVisible(root)
	return r.adopt(content.Add(parent, "div"), cmp.Or(content.First(root, atom.Body), root))
}

// adopt counts the elements of all parts together, since each has been held to the limit only by itself.
func (r *reader) adopt(parent, tree *html.Node) error {
	for range tree.Descendants() {
		r.nodes++
	}
	if content.MoveChildren(tree, parent); r.nodes > content.MaxItems {
		return content.TooMany(content.MaxItems, "elements")
	}
	return nil
}

// addPlain makes a quotation of the lines that start with ">", whose marks would otherwise stand inside sentences.
func addPlain(parent *html.Node, s string) error {
	var run strings.Builder
	quoted := false
	flush := func() error {
		defer run.Reset()
		if quoted {
			return plain.AddMessage(content.Add(parent, "blockquote"), run.String())
		}
		return plain.AddMessage(parent, run.String())
	}
	for line := range strings.Lines(s) {
		if strings.HasPrefix(line, ">") != quoted {
			if err := flush(); err != nil {
				return err
			}
			quoted = !quoted
		}
		if quoted {
			line = strings.TrimLeft(line, "> ")
		}
		run.WriteString(line)
	}
	return flush()
}

// attach says why an attachment was not read, since the mail itself still can be.
func (r *reader) attach(file content.File) error {
	section := content.Add(r.attachments, "section")
	content.SetPlace(section, "attachment "+file.Name)
	content.AddText(content.AddHeading(section, 2), "Attachment: "+file.Name)
	inner, err := r.file.ReadInner(file)
	switch {
	case content.IsUnreadable(err):
		content.AddText(content.Add(section, "p"), "(not read: "+err.Error()+")")
		return nil
	case err != nil:
		return err
	}
	return r.adopt(section, inner.Root)
}
