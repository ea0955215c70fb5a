package vectordb

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"compendium/internal/cores"
	"compendium/search"
)

// sqlite keeps a vector as little-endian float32s.
type sqlite struct{}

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

func (d sqlite) nearest(ctx context.Context, s *Store, vector []float32, n int) ([]search.Neighbour, error) {
	count := min(runtime.GOMAXPROCS(0), 8) // each has a connection
	shares, failures := make([][]search.Neighbour, count), make([]error, count)
	cores.Each(count, func(i int) { shares[i], failures[i] = d.compare(ctx, s, vector, i, count) })
	near := slices.Concat(shares...)
	slices.SortFunc(near, func(a, b search.Neighbour) int {
		return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Hash, b.Hash))
	})
	return near[:min(n, len(near))], cmp.Or(failures...)
}

// compare gives the similarity to vector of one share of the rows.
func (sqlite) compare(ctx context.Context, s *Store, vector []float32, share, shares int) (near []search.Neighbour, err error) {
	const query = `SELECT path, hash, embedding FROM compendium_chunks WHERE collection = $1 AND model = $2 AND rowid / 64 % $3 = $4`
	err = s.each(ctx, query, []any{shares, share}, func(rows *sql.Rows) error {
		var chunk search.Chunk
		var column sql.RawBytes
		if err := rows.Scan(&chunk.Path, &chunk.Hash, &column); err != nil {
			return err
		}
		if len(column) != 4*len(vector) {
			return fmt.Errorf("%s now gives %d dimensions, and the store has %d; run: compendium embed --rebuild", s.model, len(vector), len(column)/4)
		}
		near = append(near, search.Neighbour{Chunk: chunk, Similarity: cosine(vector, column)})
		return nil
	})
	return near, err
}

func cosine(a []float32, encoded []byte) float64 {
	var dot, squaresA, squaresB float64
	for i, value := range a {
		x, y := float64(value), float64(math.Float32frombits(binary.LittleEndian.Uint32(encoded[4*i:])))
		dot, squaresA, squaresB = dot+x*y, squaresA+x*x, squaresB+y*y
	}
	if dot == 0 {
		return 0
	}
	return dot / math.Sqrt(squaresA*squaresB)
}
