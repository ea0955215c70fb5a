package compile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// successor is a source that replaces all or part of another, and the words that say so.
type successor struct {
	*record
	wholly bool
	quote  string
}

// name is what pages call the source.
func (rec *record) name() string { return cmp.Or(rec.called, rec.title) }

// supersededBy returns the first source that replaces all of this one, or nil.
func (rec *record) supersededBy() *record {
	if at := slices.IndexFunc(rec.successors, func(s successor) bool { return s.wholly }); at >= 0 {
		return rec.successors[at].record
	}
	return nil
}

func (rec *record) isAmendedBy(other *record) bool {
	return slices.ContainsFunc(rec.successors, func(s successor) bool { return s.record == other })
}

// retired reports whether the source is deprecated, for whatever reason.
func (rec *record) retired() bool {
	return rec.archived || rec.carried.Status == okf.Deprecated || rec.supersededBy() != nil
}

// labels are those that the source's pages are to have.
func (rec *record) labels() labels {
	if rec.retired() {
		return rec.carried.deprecated()
	}
	return rec.carried
}

// status tells a model how the source stands, and is "" for one that is in force.
func (rec *record) status() string {
	if newer := rec.supersededBy(); newer != nil {
		return "superseded by " + newer.name()
	}
	return cmp.Or(rec.carried.Declared, rec.labels().Status)
}

// neverInForce matches the status of a document whose claim to replace another came to nothing.
var neverInForce = text.Pattern(`(?i)reject|declin|withdr|abandon|cancel|retract`)

// relate works out each source's successors, from what the sources say of each other.
func (r *register) relate() {
	var speakers []*record
	for _, id := range slices.Sorted(maps.Keys(r.ids)) {
		rec := r.ids[id]
		if page := r.bundle.Page(rec.page); page != nil && slices.Contains(page.Keys, relationsKey) || rec.relations != nil {
			speakers = append(speakers, r.read(rec))
		}
		rec.successors = nil
	}
	find, said := sync.OnceValue(r.byNames), map[*record][]successor{}
	for _, rec := range speakers {
		for _, relation := range rec.relations {
			older, newer := find()(rec, relation.Source), rec
			if older == nil || older == rec {
				continue
			}
			if r.read(older); relation.Kind == contracts.SupersededBy || relation.Kind == contracts.AmendedBy {
				older, newer = newer, older
			}
			s := successor{newer, relation.Kind == contracts.Supersedes || relation.Kind == contracts.SupersededBy, relation.Quote}
			isKnown := slices.ContainsFunc(said[older], func(known successor) bool { return known.record == newer && known.wholly == s.wholly })
			if status := newer.carried.Declared; !isKnown && contracts.StandingOf(status) != contracts.Tentative && !neverInForce().MatchString(status) {
				said[older] = append(said[older], s)
			}
		}
	}
	for older, successors := range said {
		for _, s := range successors {
			if !s.leadsTo(older, said, map[*record]bool{}) { // in a ring, nothing says which is the current one
				older.successors = append(older.successors, s)
			}
		}
	}
}

// leadsTo reports whether rec is this successor, or is said to follow it by relations of the same kind.
func (s successor) leadsTo(rec *record, said map[*record][]successor, seen map[*record]bool) bool {
	seen[s.record] = true
	return s.record == rec || slices.ContainsFunc(said[s.record], func(next successor) bool {
		return next.wholly == s.wholly && !seen[next.record] && next.leadsTo(rec, said, seen)
	})
}

var (
	// numberedFile gives the series and the number of a file such as pep-0248.rst, and numberedName those in "PEP 248".
	numberedFile = text.Pattern(`^(\D*)0*(\d+)`)
	numberedName = text.Pattern(`^([a-z]*)-?0*(\d+)$`)
)

// byNames returns a function that finds the source which another names: by its id, its file, its title,
// or its number in the same series of files. A name that fits several finds none.
func (r *register) byNames() func(from *record, name string) *record {
	named := map[string][]*record{}
	for _, rec := range r.ids {
		names := []string{text.Slug(rec.file), text.Slug(strings.TrimSuffix(rec.file, path.Ext(rec.file))), text.Slug(rec.title)}
		if m := numberedFile().FindStringSubmatch(rec.file); m != nil {
			names = append(names, m[1]+" "+m[2])
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			named[name] = append(named[name], rec)
		}
	}
	return func(from *record, name string) *record {
		found := slices.DeleteFunc(slices.Clone(named[text.Slug(name)]), func(rec *record) bool { return rec == from })
		if file, number := numberedFile().FindStringSubmatch(from.file), numberedName().FindStringSubmatch(text.Slug(name)); len(found) == 0 && file != nil && number != nil {
			// "RFC 7" is not the seventh ADR, nor the seventh file of another team's folder.
			own, here := blocks.Block{Text: file[1] + " " + from.origin + " " + from.title}, path.Dir(from.origin)+"/"
			found = slices.DeleteFunc(slices.Clone(named[file[1]+" "+number[2]]), func(rec *record) bool {
				there := path.Dir(r.read(rec).origin) + "/"
				return number[1] != "" && !own.Says(number[1]) && !own.Says(number[1]+"s") || !strings.HasPrefix(there, here) && !strings.HasPrefix(here, there)
			})
		}
		if r.ids[name] != nil || name == "" || len(found) != 1 {
			return r.ids[name]
		}
		return found[0]
	}
}

func (rec *record) addRelations(relations ...contracts.Relation) {
	for _, relation := range relations {
		if !slices.ContainsFunc(rec.relations, func(known contracts.Relation) bool {
			return known == relation || known.Kind == relation.Kind && known.Source == relation.Source && known.Source != ""
		}) {
			rec.relations = append(rec.relations, relation)
		}
	}
}

var (
	relationField = text.Pattern(`(?im)^[-*| ]*(?:(supersedes|replaces|obsoletes)|(amends)|(?:superseded|replaced|obsoleted)[- _]by)[* ]*[:|][* ]*(\S.*)$`)
	reversed      = map[string]string{
		contracts.Supersedes: contracts.SupersededBy, contracts.SupersededBy: contracts.Supersedes,
		contracts.Amends: contracts.AmendedBy, contracts.AmendedBy: contracts.Amends,
	}
)

// declared returns the relations in the document's frontmatter, its status, and fields of its opening such as "Replaces: 248".
func (doc *Document) declared() (relations []contracts.Relation) {
	const openingBlocks = 12
	head, fields, headings := doc.header(), "", 0
	for _, key := range head.Page().Keys {
		for _, item := range wikistore.Items(head.Value(key)) {
			fields += key + ": " + item.Value + "\n"
		}
	}
	for _, b := range doc.split()[:min(len(doc.split()), openingBlocks)] {
		if b.Kind == blocks.Heading {
			headings++
		}
		if headings < 2 && b.Kind != blocks.Code {
			fields += b.Text + "\n"
		}
	}
	if _, names, ok := strings.Cut(strings.ToLower(doc.Status), "superseded by "); ok {
		fields += "Superseded by: " + names
	}
	for _, m := range relationField().FindAllStringSubmatch(fields, -1) {
		kind := contracts.SupersededBy
		if m[1] != "" {
			kind = contracts.Supersedes
		} else if m[2] != "" {
			kind = contracts.Amends
		}
		// Commas part names of one kind, as in "ADR 7, ADR 8" or "7, 8", and not "ADR 7, section 3".
		value := strings.Trim(blocks.Block{Text: m[3]}.Plain(), " |.\\")
		names := strings.Split(value, ",")
		if slices.ContainsFunc(names, func(name string) bool {
			first, _, hasMore := strings.Cut(strings.TrimSpace(name), " ")
			return hasMore && !strings.HasPrefix(value, first)
		}) {
			names = []string{value}
		}
		for _, name := range names {
			relations = append(relations, contracts.Relation{Kind: kind, Source: strings.TrimSpace(name), Quote: blocks.Block{Text: m[0]}.Plain()})
		}
	}
	return relations
}

// learn records what a document, and a model's replies about it, say of its name, date and relations. A relation
// is kept with the source whose words it quotes, for as long as that has them.
func (f *folding) learn(l *layout, replies []contracts.WikiEdits) {
	rec, doc := l.source, l.doc
	rec.title, rec.file, rec.origin, rec.carried = doc.Title, cmp.Or(rec.file, doc.Name()), cmp.Or(rec.origin, doc.Origin), labelsOf(doc)
	if l.byModel {
		rec.dated = cmp.Or(doc.Date, rec.dated)
	}
	rec.relations = slices.DeleteFunc(rec.relations, func(relation contracts.Relation) bool { return !doc.says(relation.Quote) })
	rec.addRelations(doc.declared()...)
	for _, reply := range slices.Backward(replies) { // the first has seen the document's opening
		rec.called, rec.dated = cmp.Or(blocks.Shorten(text.Squeeze(reply.Name), mostSlugBytes), rec.called), cmp.Or(reply.Date, rec.dated)
		for _, relation := range reply.Relations {
			isOwn := doc.says(relation.Quote)
			relation.Quote = strings.NewReplacer("[", "", "]", "").Replace(text.Squeeze(blocks.Block{Text: relation.Quote}.Plain()))
			if other := f.sources.ids[relation.Source]; isOwn {
				rec.addRelations(relation)
			} else if other != nil {
				f.sources.read(other).addRelations(contracts.Relation{Kind: reversed[relation.Kind], Source: rec.id, Quote: relation.Quote})
			}
		}
	}
}
