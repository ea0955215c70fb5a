package content

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// style holds the CSS properties that bear on whether text is seen, in lower case.
type style map[string]string

func (s style) add(declarations string) {
	for declaration := range strings.SplitSeq(strings.ToLower(declarations), ";") {
		name, value, _ := strings.Cut(declaration, ":")
		value = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important"))
		switch name = strings.TrimSpace(name); name {
		case "background-color", "background-image":
			s["background"] = value
		case "text-decoration-line":
			s["text-decoration"] = value
		case "max-height", "max-width":
			s[name[len("max-"):]] = value
		case "transition", "transform", "animation", "will-change":
			s["animated"] = value
		case "background-clip", "-webkit-background-clip":
			s["background-clip"] = value
		case "display", "visibility", "opacity", "font-size", "color", "background", "text-decoration", "vertical-align",
			"position", "left", "top", "text-indent", "clip", "overflow", "height", "width":
			s[name] = value
		}
	}
}

// styleOf adds what n's attributes say to what the style sheets do.
func styleOf(n *html.Node, fromSheets style) (s style) {
	s = maps.Clone(fromSheets)
	for _, a := range n.Attr {
		declarations := ""
		switch {
		case a.Key == "style":
			declarations = a.Val
		case a.Key == "hidden" && a.Val != "until-found":
			declarations = "display:none"
		case a.Key == "bgcolor" || a.Key == "background":
			declarations = "background:" + a.Val
		case a.Key == "color" && n.DataAtom == atom.Font:
			declarations = "color:" + a.Val
		case a.Key == "data-w-id" || a.Key == "data-aos": // the marks of two libraries that fade text in
			declarations = "animation:yes"
		default:
			continue
		}
		if s == nil {
			s = style{}
		}
		s.add(declarations)
	}
	return s
}

// length is in pixels, roughly.
func (s style) length(name string) (float64, bool) {
	number := strings.TrimRight(s[name], "abcdefghijklmnopqrstuvwxyz%")
	if number == "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(number, 64)
	switch s[name][len(number):] {
	case "", "px", "pt":
	case "%":
		n *= 0.16
	default:
		n *= 16
	}
	return n, err == nil
}

func (s style) atMost(name string, most float64) bool {
	n, ok := s.length(name)
	return ok && n <= most
}

func (s style) strikes() bool { return strings.Contains(s["text-decoration"], "line-through") }

// hides reports whether nothing inside the element can be seen as current text.
func (s style) hides() bool {
	const offScreen = -999
	placed := s["position"] == "absolute" || s["position"] == "fixed"
	return s["display"] == "none" || s.strikes() || s.atMost("text-indent", offScreen) ||
		s["animated"] == "" && (s.atMost("opacity", 0.02) || s["overflow"] == "hidden" && (s.atMost("height", 1) && s["position"] != "relative" || s.atMost("width", 1))) ||
		placed && (s.atMost("left", offScreen) || s.atMost("top", offScreen) || strings.HasPrefix(s["clip"], "rect(0"))
}

func (s style) applyTo(look appearance) appearance {
	if size, ok := s.length("font-size"); ok {
		isRelative := strings.HasSuffix(s["font-size"], "%") || strings.HasSuffix(s["font-size"], "em") && !strings.HasSuffix(s["font-size"], "rem")
		look.tiny = size <= 1.5 || isRelative && look.tiny
	} else if s["font-size"] != "" {
		look.tiny = false
	}
	if value := s["visibility"]; value != "" {
		look.invisible = value == "hidden" || value == "collapse"
	}
	if value := s["color"]; value != "" && value != "inherit" {
		look.colour = colourOf(value)
	}
	if value := colourOf(s["background"]); s["background"] != "" && value != "transparent" && s["background"] != "none" {
		look.background = value
	}
	if s["background-clip"] == "text" {
		look.colour = "" // the letters show their background
	}
	return look
}

// colourOf spells a colour in one way, and is empty for anything else, such as a picture.
func colourOf(value string) string {
	value = strings.ReplaceAll(value, " ", "")
	var r, g, b int
	switch _, err := fmt.Sscanf(strings.Replace(value, "rgba", "rgb", 1), "rgb(%d,%d,%d", &r, &g, &b); {
	case err == nil && strings.Count(value, ",") == 3 && strings.HasSuffix(value, ",0)"):
		return "transparent"
	case err == nil && (strings.Count(value, ",") == 2 || strings.HasSuffix(value, ",1)")):
		return fmt.Sprintf("#%02x%02x%02x", r, g, b)
	case len(value) == 4 && value[0] == '#':
		return string([]byte{'#', value[1], value[1], value[2], value[2], value[3], value[3]})
	case value == "white":
		return "#ffffff"
	case value == "black":
		return "#000000"
	case strings.Contains(value, "("):
		return ""
	}
	return value
}

// maxMatches bounds the work of trying a page's rules on its elements.
const maxMatches = 2_000_000

type cssRule struct {
	selector     string
	declarations string
	conditional  bool // it holds only on some screens, or in some state
}

var (
	cssComment = text.Pattern(`(?s)/\*.*?\*/`)
	cssState   = text.Pattern(`:(?:hover|focus[\w-]*|active|checked|target)`)
)

func parseSheet(sheet string) (rules []cssRule) {
	if strings.Contains(sheet, "/*") {
		sheet = cssComment().ReplaceAllString(sheet, "")
	}
	depth := 0
	for {
		i := strings.IndexAny(sheet, "{}")
		if i < 0 {
			return rules
		}
		selectors := strings.TrimSpace(sheet[strings.LastIndexByte(sheet[:i], ';')+1 : i])
		closes := sheet[i] == '}'
		switch sheet = sheet[i+1:]; {
		case closes:
			depth = max(depth-1, 0)
		case strings.HasPrefix(selectors, "@"):
			depth++
		default:
			var declarations string
			declarations, sheet, _ = strings.Cut(sheet, "}")
			for selector := range strings.SplitSeq(selectors, ",") {
				rules = append(rules, cssRule{strings.TrimSpace(selector), declarations, depth > 0})
			}
		}
	}
}

// keyOf is the class, id or tag that an element must have for a selector to match it.
func keyOf(selector string) string {
	last := selector[strings.LastIndexAny(selector, " >+~")+1:]
	if i := strings.IndexAny(last, ":["); i >= 0 {
		last = last[:i]
	}
	return last[max(strings.LastIndexAny(last, ".#"), 0):]
}

// matchSheets returns the styles that the sheets give to the elements that some rule hides,
// raises or lowers. A rule that holds only at times can show an element, but not hide it.
func matchSheets(root *html.Node, sheets []string) map[*html.Node]style {
	var rules []cssRule
	for _, sheet := range sheets {
		rules = append(rules, parseSheet(sheet)...)
	}
	if rules == nil {
		return nil
	}
	byKey := elementsByKey(root)
	type match struct {
		style       style
		conditional bool
		specificity cascadia.Specificity
	}
	matches, affected, work := map[*html.Node][]match{}, map[*html.Node]bool{}, 0
	for _, rule := range rules {
		candidates := byKey[keyOf(rule.selector)]
		if work += len(candidates); candidates == nil || work > maxMatches {
			continue
		}
		s := style{}
		if s.add(rule.declarations); len(s) == 0 {
			continue
		}
		steady := cssState().ReplaceAllString(rule.selector, "")
		selector, err := cascadia.Parse(steady)
		if err != nil {
			continue
		}
		m := match{s, rule.conditional || steady != rule.selector, selector.Specificity()}
		for _, n := range candidates {
			if selector.Match(n) {
				matches[n] = append(matches[n], m)
				affected[n] = affected[n] || !m.conditional && (s.hides() || s["vertical-align"] != "" || n.FirstChild == n.LastChild && s.applyTo(appearance{}).isHidden())
			}
		}
	}
	styles := map[*html.Node]style{}
	for n, all := range matches {
		if !affected[n] || isDisclosure(n) {
			continue
		}
		slices.SortStableFunc(all, func(a, b match) int { return slices.Compare(a.specificity[:], b.specificity[:]) })
		styles[n] = style{}
		for _, m := range all {
			if !m.conditional || !m.style.hides() && !m.style.applyTo(appearance{}).isHidden() {
				maps.Copy(styles[n], m.style)
			}
		}
	}
	return styles
}

func elementsByKey(root *html.Node) map[string][]*html.Node {
	byKey := map[string][]*html.Node{}
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		byKey[n.Data] = append(byKey[n.Data], n)
		if id := Attr(n, "id"); id != "" {
			byKey["#"+id] = append(byKey["#"+id], n)
		}
		for class := range strings.FieldsSeq(Attr(n, "class")) {
			byKey["."+class] = append(byKey["."+class], n)
		}
	}
	return byKey
}

var disclosure = text.Pattern(`(?i)\btab|collaps|accordion|expand|toggle|more\b|slide|answer`)

// isDisclosure matches a tab or a folded section, which a reader opens with a click.
func isDisclosure(n *html.Node) bool {
	return disclosure().MatchString(Attr(n, "class") + " " + Attr(n, "role"))
}
