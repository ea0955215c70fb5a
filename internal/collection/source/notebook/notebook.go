// Package notebook reads Jupyter notebooks: their prose, their code, and the output that was saved with them.
package notebook

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/jsondata"
)

// Format is version 4 of Jupyter's format, which it has written since 2015.
func Format() content.Format {
	return content.Format{Name: "Jupyter", Extensions: []string{".ipynb"}, MediaTypes: []string{"application/x-ipynb+json"}, Incidental: true, Screen: jsondata.ScreenSecrets, Read: read}
}

// lines is a text that is saved whole or as a list of its lines.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) == nil {
		*l = lines(strings.Join(list, ""))
	} else {
		_ = json.Unmarshal(data, (*string)(l)) // a widget's state is no text
	}
	return nil
}

type output struct {
	Text          lines
	Data          map[string]lines
	Ename, Evalue string
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	s, err := file.Text()
	if err != nil {
		return nil, err
	}
	var book struct {
		Cells []struct {
			Type    string `json:"cell_type"`
			Source  lines
			Outputs []output
		}
	}
	if strings.Count(s, "{") > content.MaxItems {
		return nil, content.TooMany(content.MaxItems, "cells and outputs")
	}
	if json.Unmarshal([]byte(s), &book) != nil || book.Cells == nil {
		return nil, content.Unreadable("broken notebook, or one older than format 4; open and save it in Jupyter")
	}
	c := &content.Content{Root: content.NewRoot(), Markup: s}
	for i, cell := range book.Cells {
		add := func(part, name string, body lines) *html.Node {
			section := content.Add(c.Root, "section")
			content.SetPlace(section, "cell "+strconv.Itoa(i+1)+part)
			err = cmp.Or(err, addAs(file, section, name, body))
			return section
		}
		add("", map[string]string{"markdown": "cell.md"}[cell.Type], cell.Source)
		for _, o := range cell.Outputs {
			switch {
			case cmp.Or(o.Data["image/png"], o.Data["image/jpeg"], o.Data["image/gif"], o.Data["image/svg+xml"]) != "":
				content.AddPicture(add(", output", "", ""), "")
			case o.Ename != "":
				add(", output", "", lines(o.Ename+": "+o.Evalue))
			case o.Data["text/markdown"] != "":
				add(", output", "output.md", o.Data["text/markdown"])
			case o.Data["text/html"] == "" || content.InkIn(add(", output", "output.html", o.Data["text/html"])) == 0:
				add(", output", "", cmp.Or(o.Text, o.Data["text/plain"]))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// addAs reads body in the format of name, or as code if there is none.
func addAs(file content.File, section *html.Node, name string, body lines) error {
	inner := content.File{Name: name, Data: []byte(body)}
	if name == "" {
		s, err := inner.Text()
		if content.Ink(s) > 0 || err != nil {
			content.AddText(content.Add(section, "pre"), cmp.Or(s, "\ufffd"))
		}
		return nil
	}
	c, err := file.ReadInner(inner)
	if err == nil {
		content.MoveChildren(cmp.Or(content.First(c.Root, atom.Body), c.Root), section)
	}
	return err
}
