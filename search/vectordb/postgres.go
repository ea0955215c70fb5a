package vectordb

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"compendium/search"
)

// postgres keeps a vector in pgvector's type, whose text form is a JSON array.
type postgres struct{}

func openPostgres(address string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// The parser's own error can quote the password.
		return nil, errors.New("the vector store's URL is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	return stdlib.OpenDB(*config), nil
}

func (p postgres) create(ctx context.Context, db *sql.DB) error {
	// A user who may not create tables may still fill this one.
	if exists, err := p.exists(ctx, db); exists || err != nil {
		return err
	}
	// IF NOT EXISTS alone fails when two sessions race.
	const lock = `SELECT pg_advisory_xact_lock(hashtext('compendium_chunks'));`
	if _, err := db.ExecContext(ctx, lock+`CREATE EXTENSION IF NOT EXISTS vector;`+schema("vector")); err != nil {
		return fmt.Errorf("%w; the database needs the pgvector extension", err)
	}
	return nil
}

func (postgres) exists(ctx context.Context, db *sql.DB) (exists bool, err error) {
	err = db.QueryRowContext(ctx, `SELECT to_regclass('compendium_chunks') IS NOT NULL`).Scan(&exists)
	return exists, err
}

func (postgres) encode(vector []float32) any {
	data, _ := json.Marshal(vector) // a NaN gives no text, which the database refuses
	return string(data)
}

func (postgres) decode(column []byte) (vector []float32, err error) {
	err = json.Unmarshal(column, &vector)
	return vector, err
}

func (p postgres) nearest(ctx context.Context, s *Store, vector []float32, n int) ([]search.Neighbour, error) {
	const query = `SELECT path, hash, 1 - (embedding <=> $3) FROM compendium_chunks
		WHERE collection = $1 AND model = $2 ORDER BY embedding <=> $3, path LIMIT $4`
	var near []search.Neighbour
	err := s.each(ctx, query, []any{p.encode(vector), n}, func(rows *sql.Rows) error {
		var neighbour search.Neighbour
		err := rows.Scan(&neighbour.Path, &neighbour.Hash, &neighbour.Similarity)
		near = append(near, neighbour)
		return err
	})
	return near, err
}
