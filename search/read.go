package search

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"compendium/okf"
	"compendium/render/okfreport"
)

// ErrNotFound is the error for an id or folder that no bundle of the index has.
var ErrNotFound = errors.New("not found")

// Page is a page and its text.
type Page struct {
	Card
	Document *okf.Document
}

// Read returns the page with this id, path or title.
func (x *Index) Read(id string) (Page, error) {
	shelves, name := x.shelvesFor(id)
	// An exact id needs no look at the rest of the bundle.
	if file := okf.ID(strings.TrimPrefix(name, "/")) + ".md"; len(shelves) > 0 {
		if page, err := shelves[0].read(file); err == nil {
			return page, nil
		}
	}
	s, _, page, err := x.find(id)
	if err != nil {
		return Page{}, err
	}
	return s.read(page.Path)
}

func (s *shelf) read(file string) (Page, error) {
	data, err := okf.ReadFile(s.Dir, file)
	if err != nil {
		return Page{}, err
	}
	doc := okf.HistoryOf(s.Dir).Parse(file, data)
	card := newCard(s.id(file), nameOf(doc), &doc.Meta)
	card.Trust, card.Contradictions = trustOf(doc), contradictionsOf(doc)
	card.EditedSinceReview = doc.EditedSinceReview()
	return Page{card, doc}, nil
}

// card is that of a page of the link graph, which is read only if its frontmatter cannot tell all.
func (s *shelf) card(page *okf.Page) Card {
	card := newCard(s.id(page.Path), page.Name(), &page.Meta)
	if len(page.Reviews.All) == 0 && !slices.Contains(page.Keys, okfreport.HashKey) && !slices.Contains(page.Keys, okf.ContradictionsKey) && len(okf.Errors(page.Problems)) == 0 {
		return card
	}
	if read, err := s.read(page.Path); err == nil {
		return read.Card
	}
	return card
}

func (x *Index) find(id string) (*shelf, *okf.Bundle, *okf.Page, error) {
	shelves, name := x.shelvesFor(id)
	for _, byName := range []bool{false, true} {
		for _, s := range shelves {
			bundle, err := s.graph()
			if err != nil {
				return nil, nil, nil, err
			}
			page := bundle.Page(name)
			if byName && name != "" && !strings.Contains(name, "..") {
				page = bundle.Resolve("", okf.Link{Target: name, Kind: okf.WikiLink}).Page
			}
			if page != nil {
				return s, bundle, page, nil
			}
		}
	}
	return nil, nil, nil, fmt.Errorf("page %.200q %w", id, ErrNotFound)
}

// Namesakes returns the ids of the other pages that name could mean, beside the
// one that [Index.Read] and [Index.Links] take. An exact id has none.
func (x *Index) Namesakes(name string) (ids []string) {
	shelves, bare := x.shelvesFor(name)
	bare = okf.ID(strings.TrimPrefix(bare, "/"))
	if len(shelves) == 0 {
		return nil
	}
	if _, err := okf.ReadFile(shelves[0].Dir, bare+".md"); err == nil {
		return nil
	}
	s, bundle, taken, err := x.find(name)
	if err != nil || taken.ID() == bare {
		return nil
	}
	isName := func(s string) bool { return titleKey(s) == titleKey(bare) }
	for _, page := range bundle.Concepts() {
		if page != taken && (isName(path.Base(page.ID())) || isName(page.Name()) || slices.ContainsFunc(page.Aliases, isName)) {
			ids = append(ids, s.id(page.Path))
		}
	}
	return ids
}

// ReadIndex returns the index of a folder, or of the root for "". A folder
// without one gets one made up from its pages.
func (x *Index) ReadIndex(folder string) (string, error) {
	shelves, name := x.shelvesFor(folder)
	if path.Base(okf.ID(name)) == okf.ID(okf.IndexName) {
		name = path.Dir(name)
	}
	var texts []string
	for _, s := range shelves {
		bundle, err := s.graph()
		if err != nil {
			return "", err
		}
		index, err := bundle.IndexText(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if s.Name != "" {
			index = fmt.Sprintf("Ids in this index begin with %q.\n\n%s", s.Name+":", index)
		}
		texts = append(texts, index)
	}
	if texts == nil {
		return "", fmt.Errorf("folder %.200q %w", folder, ErrNotFound)
	}
	return strings.Join(texts, "\n"), nil
}

// Links are the links from and to one page, each other end once.
type Links struct {
	Out []OutLink `json:"out"`
	In  []InLink  `json:"in"`
}

// OutLink is a link from a page.
type OutLink struct {
	// Target is a page's id, a file's path or a URL. A broken link keeps the id that it names.
	Target string `json:"target"`
	// Resolved is whether the target is in the bundle.
	Resolved bool `json:"resolved"`
	External bool `json:"external,omitempty"`
	Line     int  `json:"line"`
	// Page describes the target, if it is a page.
	Page *Card `json:"page,omitempty"`
}

// InLink is a link to a page. Line is in the source.
type InLink struct {
	Source string `json:"source"`
	Line   int    `json:"line"`
	Page   Card   `json:"page"`
}

// Links returns the links of the page with this id, path or title.
func (x *Index) Links(id string) (Links, error) {
	s, bundle, page, err := x.find(id)
	if err != nil {
		return Links{}, err
	}
	links, seen := Links{Out: []OutLink{}, In: []InLink{}}, map[string]bool{s.id(page.Path): true}
	for _, link := range page.Links {
		to := bundle.Resolve(page.Path, link)
		out := OutLink{Target: link.Target, Resolved: to.Found(), External: to.Reach == okf.External, Line: link.Line}
		if to.Found() || to.Reach == okf.Broken && link.Kind != okf.WikiLink {
			out.Target = s.id(to.Path)
		}
		if to.Page != nil {
			out.Page = new(s.card(to.Page))
		}
		if out.Target = clip(out.Target, MaxQueryBytes); !seen[out.Target] {
			links.Out, seen[out.Target] = append(links.Out, out), true
		}
	}
	var previous *okf.Page
	for _, back := range bundle.Backlinks(page.Path) {
		if back.From != previous {
			links.In, previous = append(links.In, InLink{s.id(back.From.Path), back.Link.Line, s.card(back.From)}), back.From
		}
	}
	return links, nil
}
