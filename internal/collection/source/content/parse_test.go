package content

import (
	"fmt"
	"testing"
)

func TestCarelessPagesAreNotOvercounted(t *testing.T) {
	const rows = 1000
	for _, row := range []string{`<tr><td><font color=%d>a`, `<p><a name=%d>a`, `<p id=%d><b>a`, `<p><b id=%d>a</b>`, `<p id=%d></p><p></p><p></p>`} {
		page := "<table>"
		for i := range rows {
			page += fmt.Sprintf(row, i)
		}
		if hasMoreElements(page, 4*rows) {
			t.Errorf("%d times %s counts as more than %d elements", rows, row, 4*rows)
		}
	}
}
