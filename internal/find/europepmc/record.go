package europepmc

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/find"
)

type record struct {
	ID, Source, PMID, PMCID, DOI  string
	Title, AbstractText           string
	FirstPublicationDate, PubYear string
	IsOpenAccess, AuthMan         string
	AuthorList                    struct {
		Author []struct{ FirstName, Initials, LastName, FullName, CollectiveName string }
	}
	JournalInfo           struct{ Journal struct{ Title string } }
	BookOrReportDetails   struct{ Publisher string }
	PubTypeList           struct{ PubType []string }
	CommentCorrectionList struct {
		CommentCorrection []struct{ Type, Reference string }
	}
	FullTextURLList struct {
		FullTextURL []struct{ AvailabilityCode, DocumentStyle, Site, URL string }
	}
}

func (r record) work() find.Work {
	w := find.Work{
		IDs:   find.IDs{DOI: find.DOIIn(r.DOI), PMID: r.PMID, PMCID: r.PMCID},
		Title: strings.TrimSuffix(find.Line(r.Title), "."), Abstract: find.Abstract(r.AbstractText),
		Venue: find.Line(cmp.Or(r.JournalInfo.Journal.Title, r.BookOrReportDetails.Publisher)), Date: cmp.Or(r.FirstPublicationDate, r.PubYear),
		Preprint:  r.Source == "PPR" || r.is("preprint"),
		Retracted: r.is("retracted publication", "preprint-withdrawal", "preprint-removal"),
		Notice:    r.is("published erratum", "correction", "retraction of publication", "retraction notice", "retraction", "expression of concern"),
		Closed:    r.IsOpenAccess == "N", Manuscript: r.AuthMan == "Y",
		Pages: []string{"https://europepmc.org/article/" + r.Source + "/" + r.ID},
	}
	for _, a := range r.AuthorList.Author {
		name := cmp.Or(a.CollectiveName, a.FullName)
		if a.LastName != "" {
			name = cmp.Or(a.FirstName, a.Initials) + " " + a.LastName
		}
		if name = find.Line(name); name != "" {
			w.Authors = append(w.Authors, name)
		}
	}
	for _, notice := range r.CommentCorrectionList.CommentCorrection {
		switch strings.ToLower(notice.Type) {
		case "retraction in":
			w.Retracted = true
		case "erratum in":
			w.Correction = cmp.Or(find.DOIIn(notice.Reference), w.Correction)
		case "expression of concern in":
			w.Concern = true
		}
	}
	for _, link := range r.FullTextURLList.FullTextURL {
		if link.DocumentStyle != "pdf" || link.AvailabilityCode != "OA" && link.AvailabilityCode != "F" {
			continue
		}
		pdf := find.Copy{URL: link.URL, Edition: find.Unstated}
		if link.Site == "Europe_PMC" {
			pdf, _ = searcher{}.Holds(w)
			pdf.URL, pdf.JATS = link.URL, false
		}
		w.Copies = append(w.Copies, pdf)
	}
	return w.Marked()
}

func (r record) is(types ...string) bool {
	return slices.ContainsFunc(r.PubTypeList.PubType, func(kind string) bool { return slices.Contains(types, strings.ToLower(kind)) })
}
