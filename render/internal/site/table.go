package site

import (
	"html/template"

	"compendium/render/internal/display"
)

// ReviewTable returns a review's counts and table without its quotes. Each cell is a link to ?document=URL&column=NAME.
func ReviewTable(r *display.Report) (template.HTML, error) {
	table, err := execute("table", &reportView{frame: frame{L: r.L}, R: r, Linked: true})
	return template.HTML(table), err
}
