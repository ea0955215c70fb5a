package ledger

import "strings"

var (
	// nameBefore matches the letters of COVID-19, GPT-4o, HTTP/2, H100 or x86.
	nameBefore = pattern(`(?:^|[^\pL\d])(?:(\p{Lu}[\pL-]*\p{Lu}|\p{Lu})[-‑/]?|(\p{Latin}+))$`)
	notAName   = pattern(`^(?:usd|eur|gbp|jpy|cny|inr|chf|rmb|rs|r|fy|v)$`)
	nameAfter  = pattern(`^(?:D|G|FA)\b`)
	// listAfter matches what a writer counts for the reader, and a source merely lists.
	listAfter = pattern(`(?i)^ (?:(?:main|key|major|broad|distinct|different|core|basic|common|primary|related) \pL+|(?:\pL+ )?` +
		`(?:ways|methods|kinds|types|approaches|reasons|factors|options|categories|mechanisms|strategies|techniques|aspects|themes)\b)`)
)

// placeInProse marks the numbers that ordinary prose uses without stating a figure.
func placeInProse(n *number, before, after string) {
	if len(n.spelling) <= 3 && strings.Trim(n.spelling, "0123456789") == "" {
		if match := nameBefore().FindStringSubmatch(before); match != nil {
			if letters := strings.ToLower(match[1] + match[2]); !notAName().MatchString(letters) {
				n.family = letters
			}
		}
	}
	if len(n.values[0]) == 1 {
		isItemMark := strings.HasSuffix(before, "(") && len(n.spelling) == 1 && strings.HasPrefix(after, ") ") && itemBefore().MatchString(before)
		n.doubtful = n.doubtful || isItemMark || nameAfter().MatchString(after) || listAfter().MatchString(after)
	}
}

// itemBefore matches what leads to the "(2)" of a list within a sentence.
var itemBefore = pattern(`(?:^|[:;,] |\b(?:and|or|are|by|to) )\($`)
