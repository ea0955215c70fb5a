package render_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/render"
)

// enlarged repeats the sections and sources of c under new ids.
func enlarged(c *contracts.Compendium, times int) *contracts.Compendium {
	large := *c
	large.Sections, large.Sources = nil, nil
	for n := range times {
		id := func(id string) string { return fmt.Sprintf("%s%03d", id, n) }
		renumber := func(findings []contracts.Finding) []contracts.Finding {
			findings = slices.Clone(findings)
			for i, f := range findings {
				f.ID, f.Citations, f.Quotes = "", slices.Clone(f.Citations), slices.Clone(f.Quotes)
				for j := range f.Citations {
					f.Citations[j] = id(f.Citations[j])
				}
				for j := range f.Quotes {
					f.Quotes[j].SourceID = id(f.Quotes[j].SourceID)
				}
				findings[i] = f
			}
			return findings
		}
		for _, s := range c.Sections {
			s.ID, s.Findings, s.Unconfirmed = id(s.ID), renumber(s.Findings), renumber(s.Unconfirmed)
			large.Sections = append(large.Sections, s)
		}
		for _, s := range c.Sources {
			s.ID = id(s.ID)
			large.Sources = append(large.Sources, s)
		}
	}
	return &large
}

// BenchmarkConvert reads XML and replaces one output on disk, as the render command does.
func BenchmarkConvert(b *testing.B) {
	normal := must(render.Load(testenv.Data(b, "scribe-xml/normal.xml"))).Compendium
	for _, times := range []int{1, 100} {
		input := written(b, enlarged(normal, times), render.XML) + ".xml"
		for _, format := range allFormats {
			b.Run(fmt.Sprintf("%dx/%s", times, format), func(b *testing.B) {
				base := filepath.Join(b.TempDir(), "out")
				for b.Loop() {
					must(render.Convert(input, base, []render.Format{format}, render.Options{}))
				}
			})
		}
	}
}
