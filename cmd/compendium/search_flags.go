package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/pricing"
	"compendium/search"
	"compendium/search/remote"
	"compendium/search/vectordb"
	"compendium/wiki"
)

// openIndex returns the index of the chosen bundles. Beside a project's wiki,
// the ids of the global one begin with "global:".
func openIndex(bundles []wiki.Location) *search.Index {
	sources := make([]search.Source, len(bundles))
	for i, bundle := range bundles {
		if sources[i].Dir = bundle.Dir; i > 0 {
			sources[i].Name = string(bundle.Tier)
		}
	}
	return search.OpenAll(sources...)
}

// pageName turns a file's path, as lint prints it and a shell completes it, into
// its path in the first bundle. Any other name is returned as it is.
func pageName(bundles []wiki.Location, name string) string {
	dir := bundles[0].Dir
	if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
		return name
	}
	root, rootErr := filepath.Abs(dir)
	file, fileErr := filepath.Abs(name)
	inside, relErr := filepath.Rel(root, file)
	if _, err := os.Lstat(file); cmp.Or(rootErr, fileErr, relErr, err) != nil || !filepath.IsLocal(inside) || !okf.IsMarkdown(name) {
		return name
	}
	return filepath.ToSlash(inside)
}

// warnOfNamesakes says when a name fits more pages than the one that is taken.
func warnOfNamesakes(cmd *cobra.Command, index *search.Index, name string) {
	const mostNamed = 5
	if others := index.Namesakes(name); len(others) > 0 {
		warn(cmd, fmt.Sprintf("%q also names %s, such as:\n  %s", name, text.Count(len(others), "other page"), strings.Join(others[:min(len(others), mostNamed)], "\n  ")))
	}
}

// searchError gives a page that was not found its exit code and its next step.
func searchError(err error) error {
	if errors.Is(err, search.ErrNotFound) {
		return usageError(fmt.Errorf("%w; find its id with: compendium search", err))
	}
	return err
}

// addSourcesFlag adds --sources, which rules out the flags that are for bundles alone.
func addSourcesFlag(cmd *cobra.Command, sources *[]string, forBundles ...string) {
	cmd.Flags().StringArrayVar(sources, "sources", nil, "use the documents in the file or folder at `PATH` (repeatable)")
	for _, name := range forBundles {
		cmd.MarkFlagsMutuallyExclusive("sources", name)
	}
}

func addFilterFlags(cmd *cobra.Command, filter *search.Filter) {
	flags := cmd.Flags()
	flags.StringArrayVar(&filter.Types, "type", nil, "only pages of this `TYPE` (repeatable)")
	flags.StringArrayVar(&filter.Tags, "tag", nil, "only pages with this `TAG` (repeatable; all must match)")
	flags.StringArrayVar(&filter.Paths, "path", nil, "only pages under this folder or matching this `PATTERN` (repeatable)")
	flags.StringSliceVar(&filter.Statuses, "status", nil, "only pages of this `STATUS`: draft, stable or deprecated")
	flags.StringSliceVar(&filter.Trust, "trust", nil, "only pages of this `TIER`: unverified, machine-confirmed or human-reviewed")
}

// modelFlags chooses the models and the vector store of a command on bundles.
type modelFlags struct {
	remote.Config
	store, collection string
}

func (f *modelFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.EnvFile = envFile
	flags.StringVar(&f.Profile, "profile", "", profileHelp)
	flags.StringVar(&f.EmbeddingModel, "embedding-model", "", "embed with this `MODEL`, not the profile's")
	flags.StringVar(&f.store, "store", "", "keep vectors at this postgres:// `URL` or SQLite file (default $COMPENDIUM_VECTOR_STORE, or in the bundle)")
	flags.StringVar(&f.collection, "collection", "", "the bundle's `NAME` in that store (default an id kept in the bundle)")
}

// connect returns a nil client, and no error, if the command can do without one.
func (f *modelFlags) connect(needed bool) (*remote.Client, error) {
	// A command with no --max-cost makes one short call at most, which a model with no price may answer too.
	f.Account = cmp.Or(f.Account, &pricing.Account{Cap: pricing.NoCap})
	client, err := remote.Connect(f.Config)
	if err != nil && (needed || !errors.Is(err, remote.ErrNoModel)) {
		return nil, usageError(err)
	}
	return client, nil
}

func (f *modelFlags) storeOf(bundle wiki.Location, several bool) vectordb.Config {
	config := vectordb.Config{Bundle: bundle.Dir, Store: cmp.Or(f.store, os.Getenv("COMPENDIUM_VECTOR_STORE")), Collection: f.collection}
	if several && bundle.Tier == wiki.Global && f.collection != "" {
		config.Collection += ":global"
	}
	return config
}

func (f *modelFlags) mayHaveVectors(bundles []wiki.Location) bool {
	return slices.ContainsFunc(bundles, func(bundle wiki.Location) bool { return f.storeOf(bundle, false).Exists() })
}

// openVectors returns nil if no bundle has vectors from the client's model. A
// store that cannot be opened is a warning, since words still work.
func (f *modelFlags) openVectors(cmd *cobra.Command, client *remote.Client, bundles []wiki.Location) (vectors *search.Vectors, closeAll func()) {
	stores := map[string]search.VectorStore{}
	var opened []*vectordb.Store
	for _, bundle := range bundles {
		config := f.storeOf(bundle, len(bundles) > 1)
		if client == nil || !config.Exists() {
			continue
		}
		config.Model = client.EmbeddingModel
		if store, err := vectordb.Open(cmd.Context(), config); errors.Is(err, vectordb.ErrEmpty) {
			warn(cmd, fmt.Sprintf("%s has no vectors from %s; use the profile that embedded it, or run: compendium embed", bundle.Dir, config.Model))
		} else if err != nil {
			warn(cmd, err.Error())
		} else {
			stores[bundle.Dir], opened = store, append(opened, store)
		}
	}
	if opened != nil {
		vectors = &search.Vectors{Embedder: client, Stores: stores}
	}
	return vectors, func() {
		for _, store := range opened {
			_ = store.Close() // nothing was written
		}
	}
}
