package ledger

import "compendium/internal/evidence/figure"

// MissingFigures returns the figures of claim, as it spells them, that none of passages holds with the
// same sign, scale, unit, currency and period. Any usual spelling will do: 1,200, 1200 and 1.2 thousand
// are one figure, and so are 12% and twelve percent. So is a figure that is rightly rounded.
func MissingFigures(claim string, passages []string) (missing []string) {
	figures := figure.Statement{Text: claim}.Figures()
	if len(figures) == 0 {
		return nil
	}
	for _, f := range figure.ReadTexts(passages...).Lacks(figures) {
		missing = append(missing, f.Text)
	}
	return missing
}
