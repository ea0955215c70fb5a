package wikistore

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/base/disk"
)

// Purge removes what the program keeps of text that has been forgotten: the caches, also those
// in the wiki's project, and the sidecars of each compile that gives one of the names.
// Copies of replaced text are a person's, so those with one of the passages are only named.
func (w *Store) Purge(project string, names, passages []string) (notes []string, err error) {
	// Each version of the program, and each folder that it was run in, files the text under another key. So all of it goes.
	for _, cache := range disk.RemoveCaches(project, disk.Verdicts, "bundles", "text", "sources", disk.UnnamedRuns) {
		notes = append(notes, cache+" is a cache that may have the text, and cannot be deleted from here; delete it yourself")
	}
	entries, _ := os.ReadDir(w.RunsDir()) // there may have been no compile
	runOf := func(entry fs.DirEntry) string {
		run, _, _ := strings.Cut(strings.TrimPrefix(entry.Name(), "."), ".")
		return run
	}
	tainted := map[string]bool{}
	for _, entry := range entries {
		tainted[runOf(entry)] = tainted[runOf(entry)] || len(filesWith(filepath.Join(w.RunsDir(), entry.Name()), names)) > 0
	}
	for _, entry := range entries {
		if tainted[runOf(entry)] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(w.RunsDir(), entry.Name())))
		}
	}
	const leastBytes = 20 // anyone may have written less
	for _, file := range filesWith(filepath.Join(w.Dir, stateDir, keptDir), slices.DeleteFunc(passages, func(s string) bool { return len(s) < leastBytes })) {
		notes = append(notes, file+" is a replaced page that has some of the text; delete it once you have what you need")
	}
	return notes, err
}

// filesWith returns the files at or under root that hold one of the texts.
func filesWith(root string, texts []string) (files []string) {
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error { // the visitor never fails
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(file); slices.ContainsFunc(texts, func(s string) bool { return bytes.Contains(data, []byte(s)) }) {
				files = append(files, file)
			}
		}
		return nil
	})
	return files
}
