package vectordb

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"compendium/internal/base/cores"
	"compendium/search"
)

// sqlite keeps a vector as little-endian float32s.
type sqlite struct{ file string }

func openSQLite(file string, create bool) (*sql.DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	settings := "_pragma=busy_timeout(30000)&_pragma=trusted_schema(0)&_txlock=immediate"
	if !create {
		if _, err := os.Stat(file); err != nil {
			return nil, err
		}
		// Not read-only: the first reader after a crash rolls the journal back.
		settings += "&mode=rw"
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), RawQuery: settings}
	return sql.Open("sqlite", address.String())
}

func (sqlite) create(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, schema("BLOB"))
	return err
}

func (sqlite) exists(ctx context.Context, db *sql.DB) (exists bool, err error) {
	err = db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = 'compendium_chunks')`).Scan(&exists)
	return exists, err
}

func (sqlite) encode(vector []float32) any {
	data, _ := binary.Append(nil, binary.LittleEndian, vector) // float32s always encode
	return data
}

func (sqlite) decode(column []byte) ([]float32, error) {
	vector := make([]float32, len(column)/4)
	_, err := binary.Decode(column, binary.LittleEndian, vector)
	return vector, err
}

// connections is how many queries run side by side.
func connections() int { return min(runtime.GOMAXPROCS(0), 8) }

func (d sqlite) nearest(ctx context.Context, s *Store, vector []float32, n int) ([]search.Neighbour, error) {
	// With this many more than n compared exactly, sketches lose under one in a hundred of the best ten.
	const spare = 300
	rows, err := d.shortlist(ctx, s, vector, n+spare)
	if err != nil {
		return nil, err
	}
	shares, err := cores.Map(connections(), slices.Collect(slices.Chunk(rows, len(rows)/connections()+1)), func(rows []int64) (near []search.Neighbour, err error) {
		err = d.scan(ctx, s, rows, len(vector), func(row storedRow) {
			near = append(near, search.Neighbour{Chunk: row.Chunk, Similarity: cosine(vector, row.vector)})
		})
		return near, err
	})
	near := slices.Concat(shares...)
	slices.SortFunc(near, func(a, b search.Neighbour) int {
		return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Hash, b.Hash))
	})
	return near[:min(n, len(near))], err
}

// rows returns the ids of the store's rows, in order.
func (sqlite) rows(ctx context.Context, s *Store) (ids []int64, err error) {
	err = s.each(ctx, `SELECT rowid FROM compendium_chunks WHERE collection = $1 AND model = $2`, nil, func(rows *sql.Rows) error {
		ids = append(ids, 0)
		return rows.Scan(&ids[len(ids)-1])
	})
	slices.Sort(ids)
	return ids, err
}

// storedRow is a chunk and its vector, whose memory the next row uses again.
type storedRow struct {
	id int64
	search.Chunk
	vector []float32
}

// scan visits the rows that have these ids.
func (sqlite) scan(ctx context.Context, s *Store, ids []int64, dimensions int, visit func(storedRow)) error {
	// The plus signs keep SQLite from going through the whole collection by its index.
	const query = `SELECT rowid, path, hash, embedding FROM compendium_chunks
		WHERE +collection = $1 AND +model = $2 AND rowid IN (SELECT value FROM json_each($3))`
	list, _ := json.Marshal(ids) // integers always encode
	row := storedRow{vector: make([]float32, dimensions)}
	return s.each(ctx, query, []any{string(list)}, func(rows *sql.Rows) error {
		var column sql.RawBytes
		if err := rows.Scan(&row.id, &row.Path, &row.Hash, &column); err != nil {
			return err
		}
		if len(column) != 4*dimensions {
			return fmt.Errorf("%s now gives %d dimensions, and the store has %d; run: compendium embed --rebuild", s.model, dimensions, len(column)/4)
		}
		for i := range row.vector {
			row.vector[i] = floatAt(column[4*i:])
		}
		visit(row)
		return nil
	})
}

func cosine(a, b []float32) float64 {
	var dot, squaresA, squaresB float64
	for i, value := range a {
		x, y := float64(value), float64(b[i])
		dot, squaresA, squaresB = dot+x*y, squaresA+x*x, squaresB+y*y
	}
	if dot == 0 {
		return 0
	}
	return dot / math.Sqrt(squaresA*squaresB)
}
