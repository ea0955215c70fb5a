package source

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

const cacheLifetime = 24 * time.Hour

// cachedPage is a file as the cache keeps it.
type cachedPage struct {
	URL         string    `json:"url"`
	ContentType string    `json:"content_type"`
	Fetched     time.Time `json:"fetched"`
	Data        []byte    `json:"data"`
}

func (w *walk) read(ctx context.Context, address string) (content.File, error) {
	if w.CacheDir == "" {
		return w.download(ctx, address, w.permit)
	}
	name := filepath.Join(w.CacheDir, disk.Digest([]byte(ledger.Clean(address)))+".json")
	var page cachedPage
	if data, err := os.ReadFile(name); err == nil && json.Unmarshal(data, &page) == nil && time.Since(page.Fetched) < cacheLifetime {
		if u, err := url.Parse(page.URL); err == nil && (w.folder == "" || isUnder(w.folder, u)) {
			// Today's robots.txt and allowed hosts apply to yesterday's pages too.
			return content.File{Name: u.Path, Address: u, ContentType: page.ContentType, Data: page.Data}, w.obeyRobots(ctx, u)
		}
	}
	served, err := w.download(ctx, address, w.permit)
	if err != nil {
		return content.File{}, err
	}
	data, err := json.Marshal(cachedPage{served.Address.String(), served.ContentType, time.Now(), served.Data})
	if err == nil {
		// Without a cache, only speed is lost.
		_ = errors.Join(os.MkdirAll(w.CacheDir, 0o700), disk.WriteFile(name, data))
	}
	return served, nil
}

var cachedName = text.Pattern(`^[0-9a-f]{64}\.json$`)

// pruneCache removes the pages, of any site, that are too old to be used again.
func pruneCache(dir string) {
	entries, _ := os.ReadDir(dir) // no folder, no pages
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLifetime && cachedName().MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next walk tries again
		}
	}
}
