// Package vectordb keeps a bundle's vectors in SQLite or in PostgreSQL with pgvector.
package vectordb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"compendium/internal/base/disk"
	"compendium/search"
)

// FolderName is the hidden folder of a bundle that holds its default store, so
// that vectors go wherever the bundle does.
const FolderName = ".compendium"

// ErrEmpty means that there are no vectors of the bundle from the model.
var ErrEmpty = errors.New("no vectors")

// Config says where a bundle's vectors are.
type Config struct {
	// Bundle is the bundle's folder.
	Bundle string
	// Store is a postgres:// URL or the path of an SQLite file. If empty, it is
	// an SQLite file in the bundle's [FolderName].
	Store string
	// Collection tells the bundles in a named Store apart. If empty, it is a
	// random id kept in the bundle's [FolderName].
	Collection string
	// Model keeps apart vectors that cannot be compared.
	Model string
}

// Store is a [search.VectorStore].
type Store struct {
	db *sql.DB
	dialect
	collection, model string
}

// dialect is what differs between the databases.
type dialect interface {
	create(ctx context.Context, db *sql.DB) error
	exists(ctx context.Context, db *sql.DB) (bool, error)
	encode(vector []float32) any
	decode(column []byte) ([]float32, error)
	nearest(ctx context.Context, s *Store, vector []float32, n int) ([]search.Neighbour, error)
}

func schema(vectorType string) string {
	return `CREATE TABLE IF NOT EXISTS compendium_chunks (
			collection TEXT NOT NULL, model TEXT NOT NULL, path TEXT NOT NULL, hash TEXT NOT NULL,
			embedding ` + vectorType + ` NOT NULL, PRIMARY KEY (collection, model, path, hash));
		CREATE INDEX IF NOT EXISTS compendium_chunks_hash ON compendium_chunks (model, hash)`
}

// Exists reports cheaply whether [Open] could find anything.
func (c Config) Exists() bool {
	_, err := os.Stat(filepath.Join(c.Bundle, FolderName, defaultFile))
	return c.Store != "" || err == nil
}

// Create opens a store to be filled, and makes whatever is missing.
func Create(ctx context.Context, c Config) (*Store, error) {
	s, err := c.connect(true)
	if err != nil {
		return nil, err
	}
	if err := s.create(ctx, s.db); err != nil {
		return nil, errors.Join(c.unusable(err), s.Close())
	}
	return s, nil
}

// Open opens a store to be searched, and makes nothing.
func Open(ctx context.Context, c Config) (*Store, error) {
	s, err := c.connect(false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrEmpty
	} else if err != nil {
		return nil, err
	}
	filled, err := s.exists(ctx, s.db)
	if filled {
		const query = `SELECT EXISTS (SELECT 1 FROM compendium_chunks WHERE collection = $1 AND model = $2)`
		err = s.db.QueryRowContext(ctx, query, s.collection, s.model).Scan(&filled)
	}
	if err == nil && !filled {
		err = ErrEmpty
	}
	if err != nil {
		return nil, errors.Join(c.unusable(err), s.Close())
	}
	return s, nil
}

const defaultFile = "vectors.db"

// unusable names only the bundle's own file, since a store's URL may hold a password.
func (c Config) unusable(err error) error {
	if c.Store != "" {
		return fmt.Errorf("cannot use the vector store: %w", err)
	}
	file := filepath.Join(c.Bundle, FolderName, defaultFile)
	return fmt.Errorf("cannot use %s: %w; if it is damaged, delete it and run: compendium embed", file, err)
}

func (c Config) connect(create bool) (s *Store, err error) {
	s = &Store{collection: c.Collection, model: c.Model}
	if c.Store == "" {
		c.Store, err = c.ownFile(defaultFile, create)
	} else if s.collection == "" {
		s.collection, err = c.collectionID(create)
	}
	switch scheme, _, isURL := strings.Cut(c.Store, "://"); {
	case err != nil:
	case scheme == "postgres" || scheme == "postgresql":
		s.dialect = postgres{}
		s.db, err = openPostgres(c.Store)
	case isURL:
		err = fmt.Errorf("a vector store is a postgres:// URL or a file, not %s://", scheme)
	default:
		s.dialect = sqlite{c.Store}
		s.db, err = openSQLite(c.Store, create)
	}
	return s, err
}

// ownFile returns the path of a file in the bundle's hidden folder. A bundle
// may come from anyone, so neither may be a link to somewhere else.
func (c Config) ownFile(name string, create bool) (string, error) {
	folder := filepath.Join(c.Bundle, FolderName)
	file := filepath.Join(folder, name)
	for _, path := range []string{folder, file} {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return "", fmt.Errorf("%s is a symbolic link or special file; remove it, or name a store with --store", path)
		}
	}
	if !create {
		return file, nil
	}
	if err := os.Mkdir(folder, 0o777); errors.Is(err, fs.ErrExist) {
		return file, nil
	} else if err != nil {
		return "", fmt.Errorf("%w; for a read-only bundle, pass --store and --collection", err)
	}
	return file, disk.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"))
}

func (c Config) collectionID(create bool) (string, error) {
	file, err := c.ownFile("collection", create)
	if err != nil {
		return "", err
	}
	id, err := os.ReadFile(file)
	if create && errors.Is(err, fs.ErrNotExist) {
		id = []byte(rand.Text() + "\n")
		err = disk.WriteFile(file, id)
	}
	return strings.TrimSpace(string(id)), err
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// Chunks implements [search.VectorStore].
func (s *Store) Chunks(ctx context.Context) ([]search.Chunk, error) {
	var chunks []search.Chunk
	err := s.each(ctx, `SELECT path, hash FROM compendium_chunks WHERE collection = $1 AND model = $2`, nil, func(rows *sql.Rows) error {
		var chunk search.Chunk
		err := rows.Scan(&chunk.Path, &chunk.Hash)
		chunks = append(chunks, chunk)
		return err
	})
	return chunks, err
}

// each runs a query whose first two parameters are the collection and the model.
func (s *Store) each(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := s.db.QueryContext(ctx, query, append([]any{s.collection, s.model}, args...)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Vector implements [search.VectorStore]. It looks in every collection.
func (s *Store) Vector(ctx context.Context, hash string) ([]float32, error) {
	var column []byte
	err := s.db.QueryRowContext(ctx, `SELECT embedding FROM compendium_chunks WHERE model = $1 AND hash = $2 LIMIT 1`, s.model, hash).Scan(&column)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.decode(column)
}

// Put implements [search.VectorStore].
func (s *Store) Put(ctx context.Context, chunks []search.Embedded) error {
	const statement = `INSERT INTO compendium_chunks VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`
	return s.repeat(ctx, statement, len(chunks), func(i int) []any { return []any{chunks[i].Path, chunks[i].Hash, s.encode(chunks[i].Vector)} })
}

// Delete implements [search.VectorStore].
func (s *Store) Delete(ctx context.Context, chunks []search.Chunk) error {
	const statement = `DELETE FROM compendium_chunks WHERE collection = $1 AND model = $2 AND path = $3 AND hash = $4`
	return s.repeat(ctx, statement, len(chunks), func(i int) []any { return []any{chunks[i].Path, chunks[i].Hash} })
}

// repeat runs a statement n times in one transaction.
func (s *Store) repeat(ctx context.Context, statement string, n int, args func(i int) []any) error {
	if n == 0 {
		return nil
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	for i := range n {
		if _, err := tx.ExecContext(ctx, statement, append([]any{s.collection, s.model}, args(i)...)...); err != nil {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}

// Nearest implements [search.VectorStore]. A large SQLite store compares exactly only
// the vectors whose sketches are nearest, and any other compares them all.
func (s *Store) Nearest(ctx context.Context, vector []float32, n int) ([]search.Neighbour, error) {
	return s.nearest(ctx, s, vector, n)
}
