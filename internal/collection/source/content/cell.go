package content

// Cell is a cell of a table: the text that it shows, and the value that it holds.
type Cell struct {
	Text  string
	Type  Type
	Value string
}

// Type says how a cell's value is written.
type Type byte

// The types. Package value reads a cell whose file declares none.
const (
	Undeclared Type = 0
	Words      Type = 't' // the text itself
	Number     Type = 'n' // as in -1234.5
	Money      Type = 'm' // a number, whose currency is in the text
	Percent    Type = 'p' // a number, which is 0.25 for 25%
	Day        Type = 'd' // as in 2026-05-04 or 2026-05-04T13:30:00
	Clock      Type = 'c' // a time of day or a duration, as in 13:30:00
	Truth      Type = 'b' // true or false
	Failure    Type = 'e' // what a formula gave in place of a value, such as #DIV/0!
	Repeated   Type = 'r' // a figure that stands again under a merged cell, and must count only once
)
