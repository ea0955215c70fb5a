package findtest

// Paper is a work that the stand-in knows.
type Paper struct {
	Title, Venue, Date string
	Authors            []string
	// A paper is in Europe PMC if it has a PMID, open there if it has a PMCID, and at arXiv if it has that id.
	DOI, PMID, PMCID, ArXiv string
	Abstract                string
	// Body is the full text, as headings and paragraphs in turn.
	Body []string
	// JATS and PDF take the place of the files that are made from Body.
	JATS, PDF []byte
	// InRepository reports that a university's repository has the accepted manuscript as a PDF.
	InRepository bool
	// Readable reports that the publisher serves its page to programs. Most do not.
	Readable bool
	// Retracted is known to Crossref alone, as when the indexes lag behind.
	Retracted  bool
	Concern    bool
	Correction string
	// References are the DOIs of the papers that it cites.
	References []string
}

// The DOIs of the invented papers. The prefix 10.5555 is kept for examples.
const (
	OpenDOI       = "10.5555/kelp.2021.1"
	RepositoryDOI = "10.5555/kelp.2019.2"
	ClosedDOI     = "10.5555/kelp.2015.3"
	RetractedDOI  = "10.5555/kelp.2020.4"
	CitedDOI      = "10.5555/kelp.1998.5"
	CorrectionDOI = "10.5555/kelp.2022.6"
)

// Topic is a question that the invented papers bear on.
const Topic = "How do sea otters affect kelp forest recovery?"

// Papers returns invented papers on [Topic], one for each way that a work can be read or set aside.
func Papers() []Paper {
	return []Paper{
		{
			Title: "Sea otters speed kelp forest recovery after a marine heatwave", Venue: "Journal of Invented Ecology", Date: "2021-06-14",
			Authors: []string{"Ada Example", "Ben Sample"}, DOI: OpenDOI, PMID: "9000001", PMCID: "PMC9000001",
			Correction: CorrectionDOI, References: []string{CitedDOI},
			Abstract: "Kelp forest recovery was faster at reefs with sea otters than at reefs without them.",
			Body: []string{
				"Methods", "We surveyed 48 reefs along the coast each summer from 2015 to 2020, and counted sea otters from the shore.",
				"Kelp recovery", "Kelp forest cover recovered to 82% of its earlier extent within four years at reefs with sea otters. " +
					"At reefs without sea otters, kelp forest recovery stalled at 19% of the earlier cover.",
				"Urchin grazing", "Sea otters lowered the density of grazing urchins in the kelp forest from 14 to 3 per square metre.",
			},
		},
		{
			Title: "Sea otters avoid starved urchins, which limits kelp forest recovery", Venue: "Invented Marine Letters", Date: "2019-03-02",
			Authors: []string{"Cleo Instance"}, DOI: RepositoryDOI, InRepository: true,
			Abstract: "Sea otters seldom feed in urchin barrens, so kelp forest recovery there is slow.",
			Body: []string{
				"Urchin grazing", "Sea otters took only 6% of their prey from urchin barrens, where kelp forest recovery was slowest.",
				"Discussion", "Sea otters protect the kelp forest that remains, but they do not by themselves bring about recovery in barrens.",
			},
		},
		{
			Title: "Carbon storage during kelp forest recovery with sea otters", Venue: "Invented Biogeoscience", Date: "2015-11-20",
			Authors: []string{"Dev Placeholder", "Eve Specimen"}, DOI: ClosedDOI, PMID: "9000003",
			Abstract: "During recovery, a kelp forest with sea otters stored 140 grams of carbon per square metre, against 11 grams without them.",
		},
		{
			Title: "Sea otters triple kelp forest recovery in a single season", Venue: "Invented Marine Letters", Date: "2020-01-09",
			Authors: []string{"Fay Fictive"}, DOI: RetractedDOI, PMID: "9000004", PMCID: "PMC9000004", Retracted: true,
			Abstract: "Sea otters tripled kelp forest recovery in a single season at every reef.",
			Body:     []string{"Kelp recovery", "Sea otters tripled kelp forest recovery within ninety days at every one of the 300 reefs that we studied."},
		},
		{
			Title: "A model of kelp forest recovery under predation by sea otters", Venue: "arXiv", Date: "2024-02-05",
			Authors: []string{"Gus Notional"}, ArXiv: "2402.90001v2",
			Abstract: "We model kelp forest recovery as sea otters return to a coast.",
			Body:     []string{"Results", "The model predicts that kelp forest recovery begins once sea otters pass a density of 2 per kilometre of coast."},
		},
		{
			Title: "Otters and kelp in island waters", Venue: "Invented Naturalist", Date: "1998-08-01",
			Authors: []string{"Hal Imagined"}, DOI: CitedDOI,
			Abstract: "Islands with sea otters had dense kelp beds, and islands without them had bare rock.",
		},
	}
}
