package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/collection/source"
)

func TestConvertKeepsStructure(t *testing.T) {
	const head = "<table><tr><th>Name</th><th>Takes</th></tr>"
	for name, test := range map[string]struct{ input, want string }{
		"list in a cell.html": {head + "<tr><td>mode</td><td><ul><li>fast</li><li>safe</li></ul></td></tr></table>", "| mode | • fast • safe |"},
		"bar in code.html":    {head + "<tr><td>id</td><td><code>string | number</code></td></tr></table>", "| id | `string \\| number` |"},
		"details.html":        {"<details><summary>Why</summary>Because of the tide.</details>", "Why\n\nBecause"},
		"reference.html":      {`<p>Write &amp;lt; or &amp;#60; at AT&amp;T, <code>&amp;lt;</code> in <a href="a&amp;lt;?b&amp;lt;" title="&amp;lt;">code</a>`, "Write \\&lt; or \\&#60; at AT&T, `&lt;` in [code](a&lt%3B?b&lt%3B \"&amp;lt;\")"},
		"reference.txt":       {"Write &lt; for less.", "Write \\&lt; for less."},
		"deep.html":           {strings.Repeat("<blockquote>", 100) + "Low.", strings.Repeat("> ", 16) + "Low."},
		"ragged.html":         {"<table><tr>" + strings.Repeat("<td>a", 500) + strings.Repeat("<tr><td>b", 500), "a\n\nb\n\nb"},
		"spans.html":          {head + "<tr><td colspan=1000 rowspan=1000>wide</table>", "|---|---|\n| wide |"},
		"steps.txt":           {"To grind the corn:\n1. Open the gate\n   at low tide.\n2. Wait.\n", "corn:\n\n1. Open the gate at low tide.\n2. Wait.\n"},
		"no steps.txt":        {"The count of mills fell to\n1. Nobody knows why it fell to\n2. It did.\n", "fell to 1. Nobody knows why it fell to 2. It did."},
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(test.input), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := source.Convert(t.Context(), nil, path); err != nil || !strings.Contains(got.Markdown, test.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got.Markdown, err, test.want)
		}
	}
}
