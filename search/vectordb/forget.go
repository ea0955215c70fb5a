package vectordb

import (
	"context"
	"errors"
	"io/fs"
)

// Forget deletes the vectors of some pages, from every model, since text can be
// guessed from its vector. It clears the bundle's own store as well as the one that c names.
func Forget(ctx context.Context, c Config, pages []string) error {
	err := forget(ctx, Config{Bundle: c.Bundle}, pages)
	if c.Store != "" {
		err = errors.Join(err, forget(ctx, c, pages))
	}
	return err
}

func forget(ctx context.Context, c Config, pages []string) error {
	s, err := c.connect(false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer s.Close()
	filled, err := s.exists(ctx, s.db)
	if filled {
		// The second parameter, the model, is always given, and here every model matches it.
		const statement = `DELETE FROM compendium_chunks WHERE collection = $1 AND (model = $2 OR model <> $2) AND path = $3`
		err = s.repeat(ctx, statement, len(pages), func(i int) []any { return []any{pages[i]} })
	}
	if _, isFile := s.dialect.(sqlite); isFile && filled && err == nil {
		_, err = s.db.ExecContext(ctx, `VACUUM`) // or the deleted rows would stay in the file
	}
	if err != nil {
		return c.unusable(err)
	}
	return nil
}
