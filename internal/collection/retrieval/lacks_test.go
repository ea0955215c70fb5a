package retrieval

import (
	"strings"
	"testing"
)

func TestLacksNamesTheWordsAsTheyWereTyped(t *testing.T) {
	for _, c := range []struct{ question, passage, want string }{
		{"What is Japan's VAT rate?", "The standard rate of VAT in Ireland is 23%.", "Japan"},
		{"How long do refunds take? Doesn't a Refund expire?", "A refunded order is closed.", "expire"},
		{"Revenue in 2023, and REVENUE in Köln", "Sales in Koln, 2022", "Revenue 2023"},
		{"Is order_id set in C++?", "The orderId is set in C.", "C++"},
		{"Wie hoch ist die Steuer in Japan?", "Die Steuern sind in Irland hoch.", "Japan"},
		{"日本 税率", "本国的日常税率", "日本"},
		{"What is it?", "", ""},
	} {
		if got := strings.Join(Lacks(c.question, c.passage), " "); got != c.want {
			t.Errorf("%q beside %q lacks %q, want %q", c.question, c.passage, got, c.want)
		}
	}
}
