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
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver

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

func (sqlite) nearest(ctx context.Context, s *Store, vector []float32, n int) ([]search.Neighbour, error) {
	var near []search.Neighbour
	err := s.each(ctx, `SELECT path, hash, embedding FROM compendium_chunks WHERE collection = $1 AND model = $2`, nil, func(rows *sql.Rows) error {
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
	slices.SortStableFunc(near, func(a, b search.Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return near[:min(n, len(near))], err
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
