package value

import (
	"strings"
	"testing"
)

func TestAColumnIsReadAsItsOwnerMeansIt(t *testing.T) {
	for column, want := range map[string]string{
		"$(1,200.50) | 12.5% | 1,234 | −3 | 75- | (€5) | -£2 | +4":    "-1200.5$ | 0.125 | 1234 | -3 | -75 | -5EUR | -2GBP | 4",
		"1.234 | 5,5 € | 1 200 | 1.234,56 | 1\u00a0200,5":             "1234 | 5.5EUR | 1200 | 1234.56 | 1200.5",
		"12,34,567 | .5 | 0.125 | 1'200.50 | 1.5E+3":                  "1234567 | 0.5 | 0.125 | 1200.5 | 1500",
		"1.2 million | $1.5m | EUR 2 bn | 3 million Canadian dollars": "1200000 | 1500000$ | 2000000000EUR | 3000000CAD",
		"US$5 | $5 USD | 5 euros | Rs. 500 | 5 U.S. dollars | EC$4":   "5USD | 5USD | 5EUR | 500₹ | 5USD | 4EC$",
		"1.234 | 1,234 | 1,799 € | $1.234 | $5,000":                   "? | ? | ? | ? | 5000$",
		"950 | 1.200":       "950 | 1200",
		"950 | 1,200":       "950 | 1200",
		"5 | 4.125":         "5 | ?",
		"1,5 | 2.5 | 1,234": "1.5 | 2.5 | ?",
		"00501 | 1.2.3 | 3-4 | 5 kg | 5 m | 5 lb | $5 mil | TOP-100 | -": "? | ? | ? | ? | ? | ? | ? | ? | ?",
		"4111111111111111 | about 5 | $5 a day | (5 | 50 cents | --5":    "? | ? | ? | ? | ? | ?",
		"01/02/2024 | 03/03/2024":                                        "? | 2024-03-03",
		"01/02/2024 | 25/02/2024 | 1/3/24 | 31/02/2024":                  "2024-02-01 | 2024-02-25 | 2024-03-01 | ?",
		"01/02/2024 | 2/25/2024 1:30 PM":                                 "2024-01-02 | 2024-02-25 13:30:00",
		"01/02/2024 | 25/02/2024 | 02/25/2024":                           "? | 2024-02-25 | 2024-02-25",
		"18th day of April, 2001 | Sept. 4, 2026 | 3. März 2020":         "2001-04-18 | 2026-09-04 | 2020-03-03",
		"04-Mar-21 | 2024-03-04T00:00:00 | March 2021 | May 4":           "2021-03-04 | 2024-03-04 | ? | ?",
		"Yes | FALSE | no. | maybe":                                      "yes | no | no | ?",
	} {
		cells := strings.Split(column, " | ")
		habits := HabitsOf(cells...)
		for i, cell := range cells {
			v := habits.Read(cell)
			if cells[i] = v.Plain + v.Currency; v.Kind == Text && v.Plain == cell {
				cells[i] = "?"
			}
		}
		if got := strings.Join(cells, " | "); got != want {
			t.Errorf("%s\n got %s\nwant %s", column, got, want)
		}
	}
}

func TestAColumnsOwnHabitComesBeforeAWiderOne(t *testing.T) {
	if got := HabitsOf("1,234").Or(English).Read("1,234"); got != (Value{Kind: Number, Plain: "1234"}) {
		t.Errorf("got %+v", got)
	}
	if got := HabitsOf("1,5").Or(English).Read("1,234"); got.Plain != "1.234" {
		t.Errorf("got %+v", got)
	}
}
