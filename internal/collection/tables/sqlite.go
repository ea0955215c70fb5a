package tables

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"compendium/contracts"
)

// The limits of a query, once its tables are loaded.
var timeLimit, memoryLimit, mostRows, mostBytes = 30 * time.Second, int64(512 << 20), 100_000, 32 << 20

// exact starts the names of the functions that stand in for SQL's own.
const exact = "exact__"

func init() {
	// SQLite counts its memory only if it is told to before its first use.
	sqlite3.Xsqlite3_config(libc.NewTLS(), sqlite3.SQLITE_CONFIG_MEMSTATUS, libc.NewVaList(int32(1)))
	for _, name := range []string{"sum", "total", "avg"} {
		sqlite.MustRegisterFunction(exact+name, &sqlite.FunctionImpl{NArgs: 1, Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return &sum{name: name}, nil }})
	}
}

// run loads tables, and makes a table of the statement's result. SQL's grammar admits only a SELECT there.
func run(ctx context.Context, tables []*table, words map[string]bool, statement string, result *contracts.QueryResult) error {
	db, err := sql.Open("sqlite", ":memory:?_pragma=temp_store(memory)")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	// SQLite writes a real number as 169.0, but divides whole ones with no fraction, and 7 / 2 must be 3.5.
	numbers := map[bool]string{true: "REAL", false: "NUMERIC"}[words["/"]]
	for _, t := range tables {
		t := t.narrowed(statement)
		err := t.load(ctx, db, t.Name, t.rows, numbers)
		// A table of the user's own comes before our table of totals of that name.
		if apart := t.Name + totalsSuffix; err == nil && !slices.ContainsFunc(tables, func(own *table) bool { return own.Name == apart }) {
			err = t.load(ctx, db, apart, t.totals, numbers)
		}
		if err != nil {
			return err
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func(start time.Time, tls *libc.TLS) {
		defer tls.Close()
		for loaded := sqlite3.Xsqlite3_memory_used(tls); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if time.Since(start) > timeLimit || sqlite3.Xsqlite3_memory_used(tls) > loaded+memoryLimit {
				stop(fmt.Errorf("the query was stopped at its limit of %v or %d MB; narrow it, or give each join a condition", timeLimit, memoryLimit>>20))
			}
		}
	}(time.Now(), libc.NewTLS())
	tooLarge := fmt.Errorf("the result has more than %d rows or %d MB; group it, or add a LIMIT", mostRows, mostBytes>>20)
	if _, err := db.ExecContext(ctx, fmt.Sprintf("PRAGMA temp.max_page_count = %d; CREATE TEMP TABLE `the result` AS %s", mostBytes/4096, norm.NFC.String(statement))); err != nil {
		message := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "SQL logic error: "), " (1)")
		if strings.Contains(message, "is full") {
			return cmp.Or(context.Cause(ctx), tooLarge)
		}
		return cmp.Or(context.Cause(ctx), errors.New(strings.ReplaceAll(message, exact, "")))
	}
	rows, err := db.QueryContext(ctx, "SELECT * FROM `the result`")
	if err != nil {
		return err
	}
	defer rows.Close()
	result.Columns, _ = rows.Columns() // the rows are open
	for i, name := range result.Columns {
		result.Columns[i] = strings.ReplaceAll(name, exact, "")
	}
	for result.Rows = [][]any{}; rows.Next() && len(result.Rows) <= mostRows; {
		cells, targets := make([]any, len(result.Columns)), make([]any, len(result.Columns))
		for i := range cells {
			targets[i] = &cells[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, cell := range cells {
			cells[i] = shown(cell, words["-"] || words["+"])
		}
		result.Rows = append(result.Rows, cells)
	}
	if len(result.Rows) > mostRows {
		return cmp.Or(rows.Err(), tooLarge)
	}
	return rows.Err()
}

// narrowed returns the table without the columns that a statement cannot reach, since loading takes longer than most queries.
func (t *table) narrowed(statement string) *table {
	statement = strings.ReplaceAll(strings.ToLower(norm.NFC.String(statement)), "count(*)", "")
	takesAll := strings.Contains(statement, "*") || strings.Contains(statement, "natural")
	narrow := table{DataTable: contracts.DataTable{Name: t.Name}, rows: t.rows, totals: t.totals}
	for x, c := range t.Columns {
		if takesAll || x == len(t.Columns)-1 || strings.Contains(statement, c.Name) { // a table needs one column
			narrow.Columns, narrow.cells = append(narrow.Columns, c), append(narrow.cells, t.cells[x])
		}
	}
	return &narrow
}

// load makes a table of rows. Numbers is the type that SQL gives its columns of numbers.
func (t *table) load(ctx context.Context, db *sql.DB, name string, rows []row, numbers string) error {
	var columns []string
	for _, c := range t.Columns {
		columns = append(columns, "`"+c.Name+map[bool]string{true: "` " + numbers, false: "` TEXT"}[c.Type == "number" || c.Type == "money"])
	}
	_, err := db.ExecContext(ctx, "CREATE TABLE `"+name+"` ("+strings.Join(columns, ",")+")")
	for some := range slices.Chunk(rows, 200) {
		var values []string
		for _, r := range some {
			values = append(values, strings.Join(t.each(r, literal), ","))
		}
		if err == nil {
			_, err = db.ExecContext(ctx, "INSERT INTO `"+name+"` VALUES ("+strings.Join(values, "),(")+")")
		}
	}
	return err
}

// literal is many times faster than a bound parameter, since the driver compiles a statement anew for each row.
func literal(s string) string {
	if s == "" {
		return "NULL"
	}
	return "'" + strings.ReplaceAll(norm.NFC.String(s), "'", "''") + "'"
}

// shown keeps the fifteen digits of a number that are sure. A difference has fewer, so one that
// has many digits and is all but a whole number of cents is taken for that. A small number such as 0.0000005 stays.
func shown(cell any, mayBeDifference bool) any {
	switch v := cell.(type) {
	case int64:
		return json.Number(strconv.FormatInt(v, 10))
	case float64:
		const manyDigits = 12
		if math.IsInf(v, 0) {
			return fmt.Sprint(v)
		}
		sure := decimal.RequireFromString(strconv.FormatFloat(v, 'g', 15, 64))
		if cents := math.Round(v*100) / 100; mayBeDifference && math.Abs(v-cents) < 1e-6 && sure.NumDigits() >= manyDigits {
			return shown(cents, false)
		}
		return json.Number(sure.String())
	case []byte:
		return fmt.Sprintf("%x", v)
	}
	return cell
}

// sum adds in decimals, and refuses the text that SQL would count as zero.
type sum struct {
	name  string
	total decimal.Decimal
	count int64
}

func (s *sum) add(cell driver.Value, sign int64) error {
	switch v := shown(cell, false).(type) {
	case json.Number:
		s.total, s.count = s.total.Add(decimal.RequireFromString(string(v)).Mul(decimal.New(sign, 0))), s.count+sign
	case string:
		return fmt.Errorf("%s was given %.40q, which is no number", s.name, v)
	}
	return nil
}

func (s *sum) Step(_ *sqlite.FunctionContext, args []driver.Value) error { return s.add(args[0], 1) }

func (s *sum) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	return s.add(args[0], -1)
}

func (s *sum) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	switch {
	case s.count == 0 && s.name != "total":
		return nil, nil
	case s.name == "avg":
		return s.total.InexactFloat64() / float64(s.count), nil
	}
	return s.total.InexactFloat64(), nil
}

func (*sum) Final(*sqlite.FunctionContext) {}
