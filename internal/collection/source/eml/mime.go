package eml

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

const (
	maxParts = 1000
	maxDepth = 16
)

var (
	isBinary  = text.Pattern(`Content-Transfer-Encoding: *(?i:binary)`)
	errBroken = &content.UnreadableError{Reason: "broken mail"}
)

// Part is a MIME message, or a part of one.
type Part struct {
	// File has no name unless the part gives one.
	content.File
	Header mail.Header
	// Type is such as "text/html". None means plain text.
	Type  string
	Parts []Part
	// Err says why the part's data, or the parts after those that it has, cannot be read.
	Err error
}

// Normalize takes off the byte order mark and the line ends that an editor or a copy between systems can leave.
func Normalize(data []byte) []byte {
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); isBinary().Match(data) {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// Parse takes a MIME message apart.
func Parse(data []byte) (Part, error) {
	if data = Normalize(data); bytes.HasPrefix(data, []byte("From ")) { // the line that a mailbox puts first
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	message, err := mail.ReadMessage(bytes.NewReader(data))
	if err != nil {
		return Part{}, errBroken
	}
	return parsePart(message.Header, message.Body, new(int), 0), nil
}

func parsePart(header mail.Header, body io.Reader, count *int, depth int) Part {
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	_, names, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	p := Part{Header: header, Type: kind, File: content.File{Name: decode(cmp.Or(names["filename"], parameters["name"])), ContentType: header.Get("Content-Type")}}
	if !strings.HasPrefix(kind, "multipart/") {
		p.Data, p.Err = decodeBody(header, body)
		return p
	}
	for parts := multipart.NewReader(body, parameters["boundary"]); p.Err == nil; *count++ {
		switch next, err := parts.NextRawPart(); {
		case err == io.EOF: // not errors.Is, since a message that is cut short gives a wrapped EOF
			return p
		case err != nil:
			p.Err = errBroken
		case *count >= maxParts || depth >= maxDepth:
			p.Err = content.Unreadable("more than %d MIME parts, or %d levels of them", maxParts, maxDepth)
		default:
			p.Parts = append(p.Parts, parsePart(mail.Header(next.Header), next, count, depth+1))
		}
	}
	return p
}

func decodeBody(header mail.Header, body io.Reader) ([]byte, error) {
	switch strings.ToLower(strings.TrimSpace(header.Get("Content-Transfer-Encoding"))) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, transform.NewReader(body, runes.Remove(runes.In(unicode.White_Space))))
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, errBroken
	}
	return data, nil
}

// Inner is the part as a file inside another.
func (p Part) Inner(place, heading string) content.Inner {
	return content.Inner{Place: place, Heading: heading, Name: p.Name, ContentType: p.ContentType, Open: func() (io.Reader, error) { return bytes.NewReader(p.Data), p.Err }}
}

func words() *mime.WordDecoder { return &mime.WordDecoder{CharsetReader: charset.NewReaderLabel} }

func decode(header string) string {
	if decoded, err := words().DecodeHeader(header); err == nil {
		header = decoded
	}
	return strings.ToValidUTF8(header, "\ufffd")
}
