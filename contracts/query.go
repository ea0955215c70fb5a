package contracts

// QueryMark parts the URL of a file from the id of a query's result.
const QueryMark = "?query="

// DataTable describes a table that SQL can query.
type DataTable struct {
	Name    string       `json:"name"`
	Source  string       `json:"source"`
	Rows    int          `json:"rows"`
	Columns []DataColumn `json:"columns"`
	// FirstRows have their cells parted by bars. Notes are the table's caption, and which rows it leaves out.
	FirstRows []string `json:"first_rows,omitempty"`
	Notes     []string `json:"notes,omitempty"`
}

// DataColumn is of the type text, number, money, date or yes_no. It lists its values if it has few, and its note says its unit and which cells it leaves out.
type DataColumn struct {
	Name   string   `json:"name"`
	Type   string   `json:"type"`
	Values []string `json:"values,omitempty"`
	Note   string   `json:"note,omitempty"`
}

// QueryResult has cells that are each a string, a json.Number or nil. Its notes say how many rows the query ran over, and what those leave out.
type QueryResult struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	Notes   []string `json:"notes"`
}
