package okfreport

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/okf"
	"compendium/render/internal/seal"
)

// Seal returns files in a form for which [Untouched] holds. If some of them do
// not carry their own hash, the root page gets a hash of the whole bundle.
func Seal(files Files) Files {
	files, _ = cutBundleHash(files)
	if !allSealed(files) {
		files[RootPage] = seal.AddKey(files[RootPage], seal.Bundle, seal.SumTree(files))
	}
	return files
}

// Untouched reports whether files are just as we wrote them.
func Untouched(files Files) bool {
	files, sum := cutBundleHash(files)
	return allSealed(files) || sum == seal.SumTree(files)
}

func cutBundleHash(files Files) (rest Files, sum string) {
	rest = maps.Clone(files)
	if root, found := rest[RootPage]; found {
		rest[RootPage], sum = seal.CutKey(root, seal.Bundle)
	}
	return rest, sum
}

func allSealed(files Files) bool {
	return !slices.ContainsFunc(sortedNames(files), func(name string) bool { return !isSealed(name, files[name]) })
}

// HashKey is the frontmatter key under which a page carries its own hash.
const HashKey string = seal.Content

// IsEditedSection reports whether doc is a section that carries our hash and no
// longer matches it. Its compendium may lie anywhere in a larger bundle.
func IsEditedSection(doc *okf.Document) bool {
	name := path.Join(path.Dir(sectionsIndex), path.Base(doc.Path))
	return doc.Type == typeSection && strings.HasPrefix(doc.String(HashKey), "sha256:") && !isSealed(name, []byte(doc.Text))
}

func isSealed(name string, data []byte) bool {
	if path.Base(name) == rootIndex {
		return seal.Signed(name, data)
	}
	data, _ = seal.CutKey(data, seal.Bundle)
	rest, sum := seal.CutKey(data, seal.Content)
	return sum == seal.Sum(name, rest)
}

// A state says what has happened to a page since we wrote it.
type state int

const (
	// foreign pages carry no hash: another program or a person wrote them.
	foreign state = iota
	pristine
	// annotated pages have gained keys or headings, and are otherwise unchanged.
	annotated
	edited
)

// parts is a page taken apart into what we wrote and what a person added.
type parts struct {
	own         document
	keys, notes string
	state       state
}

func (d document) parts() parts {
	p := parts{own: d}
	var front, keys, body, notes strings.Builder
	sum := ""
	for _, e := range d.entries() {
		first, more, _ := strings.Cut(e.lines, "\n")
		switch {
		case e.key == seal.Content:
			sum = strings.TrimPrefix(first, seal.Content+": ")
			keys.WriteString(more) // comments
		case e.key == seal.Bundle:
			keys.WriteString(more)
		case knownKeys()[e.key]:
			front.WriteString(e.lines)
		default:
			keys.WriteString(e.lines)
		}
	}
	for i, b := range d.blocks() {
		if b.known || i == 0 {
			body.WriteString(b.raw)
		} else {
			notes.WriteString("\n" + strings.TrimRight(b.raw, "\n") + "\n")
		}
	}
	p.own.front, p.own.body = front.String(), strings.TrimRight(body.String(), "\n")+"\n"
	p.keys, p.notes = keys.String(), notes.String()
	switch {
	case sum == "":
		p.state = foreign
	case sum != seal.Sum(d.name, p.own.bytes()):
		p.state = edited
	case p.keys+p.notes != "":
		p.state = annotated
	default:
		p.state = pristine
	}
	return p
}

// join seals our part alone, so the page still shows that it was added to.
func (p parts) join() []byte {
	whole := document{front: p.own.front + p.keys, body: p.own.body + p.notes}
	return seal.AddKey(whole.bytes(), seal.Content, seal.Sum(p.own.name, p.own.bytes()))
}

// WithID returns files with only the root page's id changed, and sealed.
func WithID(files Files, id string) (Files, error) {
	root, problem := parseDocument(RootPage, files[RootPage])
	if problem != nil {
		return nil, problem
	}
	line, err := yaml.Marshal(map[string]string{"id": id})
	if err != nil {
		return nil, err
	}
	rename := func(d *document) {
		var front strings.Builder
		for _, e := range d.entries() {
			if e.key == "id" {
				e.lines = string(line)
			}
			front.WriteString(e.lines)
		}
		d.front = front.String()
	}
	files = maps.Clone(files)
	if p := root.parts(); p.state == pristine || p.state == annotated {
		rename(&p.own)
		files[RootPage] = p.join()
	} else {
		rename(&root)
		files[RootPage] = root.bytes()
	}
	return Seal(files), nil
}
