package compendium

import (
	"context"

	"compendium/contracts"
	"compendium/internal/collection/tables"
)

// Tables describes the tables of the spreadsheets, CSV files and reviews in some files and folders.
func Tables(ctx context.Context, sources ...string) ([]contracts.DataTable, error) {
	set, err := tables.Open(ctx, sources, func(string) {})
	if err != nil {
		return nil, &ConfigError{Err: err}
	}
	return set.Describe()
}

// Query runs one SELECT statement, in SQLite's SQL, over those [Tables].
func Query(ctx context.Context, sql string, sources ...string) (contracts.QueryResult, error) {
	set, err := tables.Open(ctx, sources, func(string) {})
	if err != nil {
		return contracts.QueryResult{}, &ConfigError{Err: err}
	}
	result, err := set.Query(ctx, sql)
	return result.QueryResult, err
}
