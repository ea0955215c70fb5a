package text

import "testing"

func TestTellPage(t *testing.T) {
	for page, want := range map[int]string{1: "1st", 3: "3rd", 4: "4th", 12: "12th", 22: "22nd", 111: "111th"} {
		want = "attachment a.pdf, page iv, the " + want + " of the file, item 2"
		if got, ok := TellPage("attachment a.pdf, "+PrintedPage("iv")+", item 2", page); got != want || !ok {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got, ok := TellPage("item 2", 7); got != "item 2" || ok {
		t.Errorf("got %q", got)
	}
}
