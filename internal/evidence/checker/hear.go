package checker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
)

// ErrFooled rejects a judge that passed its planted item. On an invocation's last
// attempt the output that comes with it is accepted, and must say that it cannot be trusted.
var ErrFooled = errors.New("one item was false on purpose, and the reply called it supported; compare every figure, name and qualifier of every item with its passages")

// Roll lists what a call showed, in order, by digests of the caller's ids. It is saved where
// the judge may read it, so it does not name the planted item: that is the one that matches no statement.
type Roll struct {
	Salt     string   `json:"salt,omitempty"`
	Items    []string `json:"items,omitempty"`
	Passages []string `json:"passages,omitempty"`

	// A call that release 0.2.0 or an earlier one made showed the caller's own ids, and has only these. Planted is the
	// false item's id, if there was one. If it took that of a real item, the real one was shown under Moved.
	Planted string `json:"planted,omitempty"`
	Moved   string `json:"moved,omitempty"`
}

// HasPlanted reports whether the call tested its judge.
func (r Roll) HasPlanted() bool { return r.Items != nil || r.Planted != "" }

func (r Roll) seal(id string) string { return disk.Digest([]byte(r.Salt + id))[:10] }

// Verdict is what a judge said of one statement.
type Verdict struct {
	ID      string            `json:"id"`
	Verdict contracts.Verdict `json:"verdict"`
	Reason  string            `json:"reason,omitempty"`
	// Support are the passages that it named, if it was asked to name any.
	Support []string `json:"support,omitempty"`
	// Formula works out a draft's figure, and Searches may find better evidence for it.
	Formula  string   `json:"formula,omitempty"`
	Searches []string `json:"searches,omitempty"`
	// Unverified reports that the judge also passed its planted item.
	Unverified bool `json:"unverified,omitempty"`
}

// Problem says why the statement failed, or is "".
func (v Verdict) Problem() string {
	switch {
	case v.Verdict == contracts.Supported:
		return ""
	case v.Reason == "":
		return string(v.Verdict)
	}
	return fmt.Sprintf("%s: %s", v.Verdict, v.Reason)
}

// Reply is a judge's reply, under the ids that it saw.
type Reply struct {
	Verdicts []Verdict
	// NamesSupport reports that each supported item must name its passages.
	NamesSupport bool
	// Remarks are about the items as a whole, and Distrusts reports that it trusts none of their evidence.
	Remarks   []string
	Distrusts bool
}

// FromVerifier reads a verifier's reply.
func FromVerifier(report contracts.VerificationReport) (Reply, error) {
	if report.Resolution == contracts.NeedsResearch && len(report.Issues) == 0 {
		return Reply{}, fmt.Errorf("the resolution is %q, but issues does not say what to research", report.Resolution)
	}
	reply := Reply{NamesSupport: true, Remarks: report.Issues, Distrusts: report.Resolution == contracts.Fatal}
	for _, v := range report.Verdicts {
		reply.Verdicts = append(reply.Verdicts, Verdict{ID: v.FindingID, Verdict: v.Verdict, Reason: v.Reason, Support: v.PassageIDs})
	}
	return reply, nil
}

// FromChecker reads the checker's reply.
func FromChecker(check contracts.TextCheck) (reply Reply) {
	for _, c := range check.Checks {
		reply.Verdicts = append(reply.Verdicts, Verdict{ID: c.SentenceID, Verdict: c.Verdict, Reason: c.Reason})
	}
	return reply
}

// FromDraftChecker reads the checker's reply about a draft.
func FromDraftChecker(check contracts.DraftCheck) (reply Reply, _ error) {
	for _, c := range check.Checks {
		reply.Verdicts = append(reply.Verdicts, Verdict{ID: c.SentenceID, Verdict: c.Verdict, Reason: c.Reason, Support: c.PassageIDs, Formula: c.Formula, Searches: c.Searches})
	}
	return reply, nil
}

// Result is a reply under the caller's ids, without anything that was said of the planted item.
type Result struct {
	Verdicts []Verdict `json:"verdicts,omitempty"`
	Remarks  []string  `json:"remarks,omitempty"`
	// Fooled reports that the latest call passed its planted item.
	Fooled bool `json:"fooled,omitempty"`
}

// On returns the verdict on a statement, if it has one.
func (r Result) On(id string) (Verdict, bool) {
	if i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.ID == id }); i >= 0 {
		return r.Verdicts[i], true
	}
	return Verdict{}, false
}

// Then adds the result of a later call about other statements.
func (r Result) Then(later Result) Result {
	return Result{Verdicts: slices.Concat(r.Verdicts, later.Verdicts), Remarks: slices.Concat(r.Remarks, later.Remarks), Fooled: later.Fooled}
}

// Hear returns the verdicts on those of the statements that the call showed. An error means that the reply itself is faulty.
func (r Roll) Hear(statements []Statement, reply Reply) (result Result, err error) {
	ours, items, planted := r.ids(statements)
	// A remark about the planted item must go no further.
	told := func(remark string) string {
		if planted != "" && slices.Contains(shownID().FindAllString(remark, -1), planted) {
			return ""
		}
		return shownID().ReplaceAllStringFunc(remark, func(id string) string { return cmp.Or(ours[id], id) })
	}
	for _, id := range items {
		given := slices.DeleteFunc(slices.Clone(reply.Verdicts), func(v Verdict) bool { return v.ID != id })
		if len(given) != 1 {
			return result, fmt.Errorf("%s has %d verdicts, and needs exactly one", id, len(given))
		}
		if id == planted {
			result.Fooled = !given[0].Verdict.Fails()
			continue
		}
		verdict := Verdict{ID: ours[id], Verdict: given[0].Verdict, Reason: told(given[0].Reason), Formula: given[0].Formula, Searches: given[0].Searches}
		if reply.Distrusts && verdict.Verdict == contracts.Supported {
			verdict.Verdict, verdict.Reason = contracts.Unsupported, "the verifier distrusted its evidence"
		}
		for _, passage := range given[0].Support {
			if own := ours[passage]; own != "" && !slices.Contains(items, passage) && !slices.Contains(verdict.Support, own) {
				verdict.Support = append(verdict.Support, own)
			}
		}
		if reply.NamesSupport && verdict.Verdict == contracts.Supported && verdict.Support == nil {
			return result, fmt.Errorf("%s is called supported, but its passage_ids name no passage of its own", id)
		}
		result.Verdicts = append(result.Verdicts, verdict)
	}
	for i := range result.Verdicts {
		result.Verdicts[i].Unverified = result.Fooled
	}
	for _, remark := range reply.Remarks {
		if remark = told(remark); remark != "" {
			result.Remarks = append(result.Remarks, remark)
		}
	}
	return result, nil
}

var shownID = text.Pattern(`\b(?:\w+-)?[FTP]\d{2,}\b`)

// ShownAs returns the id under which the judge saw a statement or a passage, or "" if it did not. The planted item's own id is "".
func (r Roll) ShownAs(id string) string {
	switch item, passage := slices.Index(r.Items, r.seal(id)), slices.Index(r.Passages, r.seal(id)); {
	case item >= 0:
		return itemID(item)
	case passage >= 0:
		return passageID(passage)
	case r.Items != nil:
		return ""
	case id == "":
		return r.Planted
	case id == r.Planted:
		return r.Moved
	}
	return id
}

// ids returns the caller's id for each that the judge saw, and those that it saw for the items and for the planted one.
func (r Roll) ids(statements []Statement) (ours map[string]string, items []string, planted string) {
	ours, planted = map[string]string{}, r.ShownAs("")
	for _, s := range statements {
		if shown := r.ShownAs(s.ID); shown != "" {
			ours[shown], items = s.ID, append(items, shown)
		}
		for _, p := range s.Evidence {
			if p.ID != "" {
				ours[r.ShownAs(p.ID)] = p.ID
			}
		}
	}
	delete(ours, "")
	if planted != "" {
		items = append(items, planted)
	}
	// In any other order, the first fault that is reported would say which item is not the planted one.
	slices.Sort(items)
	return ours, items, planted
}
