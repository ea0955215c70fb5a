// Package legacy reads the old Office formats and RTF, by having LibreOffice save them in today's.
package legacy

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"path"
	"strings"

	"compendium/internal/collection/source/content"
)

// Format is Word, Excel and PowerPoint up to 2003, and RTF. It claims no media type, since CSV is often sent as Excel's.
func Format() content.Format {
	return content.Format{
		Name: "DOC, XLS, PPT, RTF", Extensions: []string{".doc", ".xls", ".ppt", ".pps", ".rtf"}, Binary: true, LocalOnly: true, Read: read,
		PrintFilters: map[string]string{".doc": "MS Word 97", ".rtf": "Rich Text Format", ".ppt": "MS PowerPoint 97", ".pps": "MS PowerPoint 97"},
	}
}

// Print has LibreOffice save a file as PDF, which leaves out hidden slides, hidden text, notes and comments.
func Print(ctx context.Context, data []byte, filter string) ([]byte, error) {
	return convert(ctx, data, conversion{filter, "pdf"})
}

// conversion is LibreOffice's filter for reading a file, and the format to save. Left to guess, it could pick a filter that follows links.
type conversion struct{ filter, into string }

// read goes by the bytes, since many programs export a web page or a CSV under the name of an Office file.
func read(ctx context.Context, file content.File) (*content.Content, error) {
	excel, slides := conversion{"MS Excel 97", "xlsx"}, conversion{"MS PowerPoint 97", "pptx"}
	how := cmp.Or(map[string]conversion{".xls": excel, ".ppt": slides, ".pps": slides}[strings.ToLower(path.Ext(file.Name))], conversion{"MS Word 97", "docx"})
	as := func(format string, data []byte) (*content.Content, error) {
		return file.ReadInner(content.File{Name: "document." + format, Data: data})
	}
	opening := bytes.TrimLeft(file.Data[:min(len(file.Data), 512)], "\ufeff \r\n")
	switch {
	case bytes.HasPrefix(opening, []byte(`{\rtf`)):
		how = conversion{"Rich Text Format", "docx"}
	case bytes.HasPrefix(opening, []byte("\xd0\xcf\x11\xe0")): // what its name says
	case bytes.HasPrefix(opening, []byte("PK")):
		return as(how.into, file.Data)
	case bytes.HasPrefix(opening, []byte("MIME-Version:")):
		return as("mht", file.Data)
	case strings.HasPrefix(http.DetectContentType(opening), "text/html"), bytes.Contains(opening, []byte("<html")):
		return as("html", file.Data)
	case bytes.HasPrefix(opening, []byte("<")):
		return nil, content.Unreadable("XML under the name of an Office file; save it as %s", strings.ToUpper(how.into))
	case how == excel:
		return as("csv", file.Data)
	default:
		return as("txt", file.Data)
	}
	converted, err := convert(ctx, file.Data, how)
	if err != nil {
		return nil, err
	}
	return as(how.into, converted)
}
