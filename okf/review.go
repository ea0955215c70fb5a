package okf

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/base/disk"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// EarlierReviewsKey keeps the entries of "verified" that were about another text, where no reader counts them.
const EarlierReviewsKey = "verified_earlier"

// SealKey is where an entry of "verified" names the text that was reviewed; see [Event.Seal].
const SealKey = "of"

// Reviews are all the entries of a page's "verified". Only those that were about its present text count.
type Reviews struct {
	// Text is the page's [Document.Fingerprint], if some review needs it.
	Text string
	All  []Review
}

// Review is an entry of "verified".
type Review struct {
	Event
	// Of is the fingerprint of the text that was reviewed, or empty if that is not known.
	Of string
	// Sealed reports that the page itself says what was reviewed, so that no [History] is needed.
	Sealed bool
}

// Current returns the reviews that count.
func (r Reviews) Current() []Event { return r.events(true) }

// Outdated returns the reviews that were about another text.
func (r Reviews) Outdated() []Event { return r.events(false) }

func (r Reviews) events(current bool) (events []Event) {
	for _, review := range r.All {
		if current == (review.Of == "" || review.Of == r.Text) {
			events = append(events, review.Event)
		}
	}
	return events
}

// EditedSinceReview reports whether the page would have more trust if its outdated reviews counted.
func (d *Document) EditedSinceReview() bool {
	claimed := Meta{Verified: slices.Concat(d.Verified, d.Reviews.Outdated())}
	return claimed.Trust() != d.Trust()
}

// Find returns the entry for an event, if there is one.
func (r Reviews) Find(e Event) (Review, bool) {
	if at := slices.IndexFunc(r.All, func(review Review) bool { return review.id() == e.id() }); at >= 0 {
		return r.All[at], true
	}
	return Review{}, false
}

func (e Event) id() string { return disk.Digest(fmt.Appendln(nil, e.By, e.At.Unix()))[:6] }

// Seal ties a review to the text with this fingerprint. It holds for this reviewer and
// time alone, so someone who reviews the page again need only change the time.
func (e Event) Seal(fingerprint string) string { return e.id() + "-" + fingerprint }

// EventOf reads an entry of "verified". Its time is zero if it has none.
func EventOf(entry *yaml.Node) Event {
	at, _ := ParseTime(scalar(Lookup(entry, "at")))
	return Event{By: scalar(Lookup(entry, "by")), At: at}
}

func (d *Document) readReviews() {
	for _, item := range items(d.Value("verified")) {
		review := Review{Event: d.event(item)}
		switch of, sealed := strings.CutPrefix(scalar(Lookup(item, SealKey)), review.Seal("")); {
		case item.Kind != yaml.MappingNode || review.By == "": // "verified: false" must not raise trust
			d.report(item.Line, Warning, BadField, `an entry of "verified" is not { by: ACTOR, at: TIME } and is ignored`)
			continue
		case sealed:
			review.Of, review.Sealed = of, true
		case strings.HasPrefix(review.By, "compendium-verifier/"): // a report's pages carry a hash of their own
			review.Sealed = true
		}
		if d.Reviews.All = append(d.Reviews.All, review); d.Reviews.Text == "" && (review.Of != "" || !review.Sealed) {
			d.Reviews.Text = d.Fingerprint()
		}
	}
	d.Verified = d.Reviews.Current()
}

// wikiLines matches what a wiki writes onto a page by itself: its lines of links, and its comments about sources.
var wikiLines = text.Pattern(`(?m)^(\*\*(See also|Source):\*\*([ ,·]|\*\*(Up|Next):\*\*|\[(\\.|[^\]\\])*\]\(/\S*\))+` +
	`|<!-- (from source \S+ |end of source \S+ (@?\w{8} )*|repeats \w+ as \w+ |)-->)\r?$`)

// Fingerprint identifies what the page says: its title, its description and its Markdown, markup
// included. Spacing outside code does not count, nor does linking words to another file of the bundle.
// Pages store it, so it must stay the same from one version of this package to the next.
func (d *Document) Fingerprint() string {
	body := wikiLines().ReplaceAllString(d.Body, "")
	var unlink []markdown.Edit
	for _, link := range markdown.Scan([]byte(body)).Links {
		if isURL(link.Target) {
			continue
		}
		target := markdown.Edit{Start: link.Start, End: link.End}
		if link.Form == markdown.Inline && !link.Image && strings.HasSuffix(body[:link.Start], "](") && strings.HasPrefix(body[link.End:], ")") {
			target.Start, target.End = link.Start-len("]("), link.End+len(")")
			unlink = append(unlink, markdown.Edit{Start: link.Offset, End: link.Offset + len("[")})
		}
		unlink = append(unlink, target)
	}
	said := []string{d.Title, d.Description, text.OneLine(markdown.Apply(body, unlink))}
	for _, block := range markdown.Blocks([]byte(body)) { // these keep the indentation of code
		said = append(said, block.Text)
	}
	return disk.Digest([]byte(strings.Join(said, "\x00")))[:16]
}
