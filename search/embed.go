package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/okf"
)

// EmbedOptions adjusts [Embed].
type EmbedOptions struct {
	// DryRun counts the work and does none. The store may then be nil.
	DryRun bool
	// Rebuild drops the stored vectors and embeds everything again.
	Rebuild bool
	// MaxTokens, if set, refuses before any call a sync that is estimated to send more.
	MaxTokens int
	// AtOnce is how many batches are sent side by side, or one if 0. With more, the
	// embedder must be safe for concurrent use. The store gets one call at a time.
	AtOnce int
	// Progress is told how many chunks have been sent, of how many.
	Progress func(done, total int)
}

// EmbedResult counts chunks, but for Pages and Tokens.
type EmbedResult struct {
	Pages     int `json:"pages"`
	Embedded  int `json:"embedded"`
	Reused    int `json:"reused"`
	Unchanged int `json:"unchanged"`
	Deleted   int `json:"deleted"`
	// Tokens is a high estimate of what was sent.
	Tokens int `json:"estimated_tokens"`
}

// Add returns the sum of two results.
func (r EmbedResult) Add(o EmbedResult) EmbedResult {
	return EmbedResult{r.Pages + o.Pages, r.Embedded + o.Embedded, r.Reused + o.Reused, r.Unchanged + o.Unchanged, r.Deleted + o.Deleted, r.Tokens + o.Tokens}
}

// ErrInterrupted marks a sync that stopped part way, with that part saved.
var ErrInterrupted = errors.New("embedding stopped")

const embedBatch = 64

// Embed brings store in step with the bundle in dir. It sends only text that
// the store has no vector for, and saves each batch as it comes, so a sync that
// is interrupted goes on where it stopped.
func Embed(ctx context.Context, dir string, embedder Embedder, store VectorStore, options EmbedOptions) (EmbedResult, error) {
	plan, err := planEmbedding(ctx, dir, store, options.Rebuild)
	switch {
	case err != nil || options.DryRun:
		return plan.EmbedResult, err
	case options.MaxTokens > 0 && plan.Tokens > options.MaxTokens:
		return EmbedResult{}, invalid("about %d tokens would be sent, past the limit of %d", plan.Tokens, options.MaxTokens)
	}
	if err := store.Put(ctx, plan.reused); err != nil {
		return EmbedResult{}, err
	}
	var saving sync.Mutex
	batches, done := slices.Collect(slices.Chunk(plan.needed, embedBatch)), 0
	send := func(batch []*chunkText) error {
		rows, err := embedChunks(ctx, embedder, batch)
		if err != nil {
			return err
		}
		saving.Lock()
		defer saving.Unlock()
		if options.Rebuild && done == 0 {
			// Only now is it clear that there will be new vectors.
			if err := store.Delete(context.WithoutCancel(ctx), plan.obsolete); err != nil {
				return err
			}
			plan.obsolete = nil
		}
		if err := store.Put(context.WithoutCancel(ctx), rows); err != nil { // they are paid for
			return err
		}
		if done += len(batch); options.Progress != nil {
			options.Progress(done, len(plan.needed))
		}
		return nil
	}
	if err := cores.Try(max(options.AtOnce, 1), len(batches), func(i int) error { return send(batches[i]) }); err != nil {
		return EmbedResult{}, fmt.Errorf("%w with %d of %d chunks saved: %w", ErrInterrupted, done, len(plan.needed), err)
	}
	return plan.EmbedResult, store.Delete(ctx, plan.obsolete)
}

type embedPlan struct {
	EmbedResult
	needed   []*chunkText
	reused   []Embedded
	obsolete []Chunk
}

// chunkText is a text to embed and the pages that have it.
type chunkText struct {
	text, hash string
	paths      []string
}

func chunkTexts(doc *okf.Document, passages []Passage) []chunkText {
	var chunks []chunkText
	title := clip(doc.Name(), snippetBytes/2)
	for _, passage := range passages {
		content := title + "\n" + passage.Heading + "\n" + passage.Text
		chunks = append(chunks, chunkText{text: content, hash: disk.Digest([]byte(content))})
	}
	return chunks
}

func planEmbedding(ctx context.Context, dir string, store VectorStore, rebuild bool) (plan embedPlan, err error) {
	files, skipped, err := okf.List(dir)
	if err != nil {
		return plan, err
	}
	files = slices.DeleteFunc(files, func(f okf.File) bool { return !isConcept(f) })
	texts, failures := make([][]chunkText, len(files)), make([]error, len(files))
	if err := okf.ReadEach(dir, files, func(i int, doc *okf.Document) {
		if texts[i] = chunkTexts(doc, embeddedPassages(doc, saidBlocks(doc))); isUnreadable(doc) {
			failures[i] = doc.Err()
		}
	}); err != nil {
		return plan, err
	}
	var stored []Chunk
	if store != nil {
		if stored, err = store.Chunks(ctx); err != nil {
			return plan, err
		}
	}
	if rebuild {
		plan.obsolete, stored, store = stored, nil, nil
	}
	isStored, wanted, needed := map[Chunk]bool{}, map[Chunk]bool{}, map[string]*chunkText{}
	for _, chunk := range stored {
		isStored[chunk] = true
	}
	for i, file := range files {
		for _, t := range texts[i] {
			chunk := Chunk{file.Path, t.hash}
			if wanted[chunk] {
				continue
			}
			if wanted[chunk] = true; isStored[chunk] {
				plan.Unchanged++
			} else if err := plan.add(ctx, store, chunk, t, needed); err != nil {
				return plan, err
			}
		}
	}
	// What could not be read may well still be there, and its vectors were paid for.
	if !rebuild && errors.Join(failures...) == nil && len(okf.Errors(skipped)) == 0 {
		plan.obsolete = slices.DeleteFunc(stored, func(chunk Chunk) bool { return wanted[chunk] })
	}
	plan.Pages, plan.Embedded, plan.Deleted = len(files), len(plan.needed), len(plan.obsolete)
	return plan, nil
}

func (p *embedPlan) add(ctx context.Context, store VectorStore, chunk Chunk, t chunkText, needed map[string]*chunkText) (err error) {
	if first := needed[t.hash]; first != nil {
		first.paths = append(first.paths, chunk.Path)
		p.Reused++
		return nil
	}
	var vector []float32
	if store != nil {
		vector, err = store.Vector(ctx, t.hash)
	}
	if vector != nil {
		p.reused = append(p.reused, Embedded{chunk, vector})
		p.Reused++
	} else {
		t.paths = []string{chunk.Path}
		p.needed, needed[t.hash] = append(p.needed, &t), &t
		p.Tokens += text.EstimateTokens(t.text)
	}
	return err
}

func embedChunks(ctx context.Context, embedder Embedder, batch []*chunkText) ([]Embedded, error) {
	texts := make([]string, len(batch))
	for i, t := range batch {
		texts[i] = t.text
	}
	vectors, err := embed(ctx, embedder, texts)
	if err != nil {
		return nil, err
	}
	var rows []Embedded
	for i, t := range batch {
		for _, file := range t.paths {
			rows = append(rows, Embedded{Chunk{file, t.hash}, vectors[i]})
		}
	}
	return rows, nil
}
