package pdf

import "slices"

// findSlides marks the pages of a deck and their titles. A deck's pages are wide, and have a screen's shape or large type.
func findSlides(pages [][]*frame, body bodyType) {
	isSlide := func(frames []*frame) bool {
		f := frames[0]
		ratio := f.bounds.width() / f.bounds.height()
		return ratio > 1.7 || near(ratio, 4.0/3, 0.01) || ratio > 1 && body.size > f.bounds.height()/45
	}
	if count(pages, isSlide)*2 <= len(pages) {
		return
	}
	for _, frames := range pages {
		f := frames[0]
		f.isSlide = true
		top, _ := split(f.runs, func(r *run) bool {
			return r.y1 < f.bounds.y0+f.bounds.height()/3 && len(bare(textOf(r.words))) > 3 && !r.isFigures()
		})
		largest := body.size
		for _, r := range top {
			largest = max(largest, r.size)
		}
		var above *line
		for _, l := range linesOf(slices.DeleteFunc(top, func(r *run) bool { return r.size < 0.7*largest || bullet().MatchString(r.words[0].text) })) {
			if above != nil && (l.base-above.base > 2*l.size || !near(l.size, above.size, 0.15*l.size) && !f.ocr) {
				break
			}
			for _, r := range l.runs {
				r.role = inSlideTitle
			}
			above = &l
		}
	}
}

// takeTitle returns the heading of a slide, if it has one.
func (f *frame) takeTitle() []*block {
	var title []*run
	if title, f.runs = split(f.runs, func(r *run) bool { return r.role == inSlideTitle }); title == nil {
		return nil
	}
	b := &block{box: extentOf(title), kind: heading, level: 2, size: title[0].size}
	for _, l := range linesOf(title) {
		b.lines = append(b.lines, l.text())
	}
	return []*block{b}
}
