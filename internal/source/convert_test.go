package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/source"
)

func TestConvertKeepsStructure(t *testing.T) {
	const head = "<table><tr><th>Name</th><th>Takes</th></tr>"
	for name, test := range map[string]struct{ input, want string }{
		"list in a cell.html": {head + "<tr><td>mode</td><td><ul><li>fast</li><li>safe</li></ul></td></tr></table>", "| mode | • fast  <br />• safe |"},
		"bar in code.html":    {head + "<tr><td>id</td><td><code>string | number</code></td></tr></table>", "| id | `string \\| number` |"},
		"details.html":        {"<details><summary>Why</summary>Because of the tide.</details>", "Why\n\nBecause"},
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
