package okf

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/base/git"
)

// History knows from git what a bundle's pages said in the commits that added their
// reviews. It asks git once, and only if some review has no seal. It is safe for concurrent use.
type History struct {
	dir      string
	reviewed func() reviewedTexts
}

// reviewedTexts gives, by page and by review, the fingerprint of the text that was reviewed.
type reviewedTexts map[string]map[string]string

// HistoryOf returns the history of the bundle in dir, which is empty where git has none.
func HistoryOf(dir string) *History {
	h := &History{dir: dir}
	h.reviewed = sync.OnceValue(h.load)
	return h
}

// Judge returns the reviews of the page at path, each with the text that it was about.
func (h *History) Judge(path string, r Reviews) Reviews {
	r.All = slices.Clone(r.All)
	for i, review := range r.All {
		if !review.Sealed {
			r.All[i].Of = h.reviewed()[path][review.id()]
		}
	}
	return r
}

// Parse is [Parse] for a file of the bundle, whose outdated reviews then do not count.
func (h *History) Parse(path string, data []byte) *Document {
	doc := Parse(path, data)
	doc.Reviews = h.Judge(path, doc.Reviews)
	doc.Verified = doc.Reviews.Current()
	return doc
}

// judgePage returns a page from a cache as it stands now, since a commit changes no file's stamp.
func (h *History) judgePage(page *Page) *Page {
	reviews := h.Judge(page.Path, page.Reviews)
	if slices.Equal(reviews.All, page.Reviews.All) {
		return page
	}
	judged := *page
	judged.Reviews, judged.Verified = reviews, reviews.Current()
	return &judged
}

// git returns nothing if the command fails, which means that there is no history to read.
// The options keep a repository's own settings from starting a program or a download.
func (h *History) git(stdin string, args ...string) string {
	out, _ := git.Run(context.Background(), h.dir, stdin, append([]string{"-c", "core.fsmonitor=", "-c", "protocol.allow=never"}, args...)...)
	return out
}

// load reads the history again only when there is a new commit.
func (h *History) load() reviewedTexts {
	state := strings.Fields(h.git("", "rev-parse", "--is-shallow-repository", "--revs-only", "HEAD", "MERGE_HEAD"))
	if len(state) < 2 {
		return nil
	}
	var cached struct {
		State    []string
		Reviewed reviewedTexts
	}
	cache, err := CacheDir(h.dir)
	if err != nil || state[0] == "true" { // a shallow clone may gain commits under the same head
		return h.read(state[1:])
	}
	cache = filepath.Join(cache, "reviews")
	if data, _ := os.ReadFile(cache); json.Unmarshal(data, &cached) != nil || !slices.Equal(cached.State, state) {
		cached.State, cached.Reviewed = state, h.read(state[1:])
		if data, err := json.Marshal(cached); err == nil {
			_ = disk.WriteFile(cache, data) // it only saves time
		}
	}
	return cached.Reviewed
}

func (h *History) read(heads []string) reviewedTexts {
	versions := h.versions(heads)
	reviewed := reviewedTexts{}
	for page := range versions {
		reviewed[page] = map[string]string{}
	}
	batches := slices.Collect(slices.Chunk(slices.Collect(maps.Keys(versions)), 200))
	cores.Each(len(batches), func(i int) {
		var ids []string
		for _, page := range batches[i] {
			ids = append(ids, versions[page]...)
		}
		blobs := h.git(strings.Join(ids, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
		for _, page := range batches[i] {
			putBack := map[string]bool{}
			for range versions[page] {
				header, rest, _ := strings.Cut(blobs, "\n")
				size, _ := strconv.Atoi(header) // a blob that is missing has no text
				size = min(size, len(rest))
				noteReviews(Parse(page, []byte(rest[:size])), reviewed[page], putBack)
				blobs = strings.TrimPrefix(rest[size:], "\n")
			}
		}
	})
	return reviewed
}

// noteReviews records the text that each review was about: that of the oldest version to have the review.
// It is given the versions newest first. If one had retired a review that a person later put back, older ones are passed over.
func noteReviews(version *Document, reviewed map[string]string, putBack map[string]bool) {
	for _, review := range version.Reviews.All {
		if id := review.id(); !putBack[id] {
			reviewed[id] = cmp.Or(review.Of, version.Reviews.Text)
		}
	}
	for _, entry := range items(version.Value(EarlierReviewsKey)) {
		if id := EventOf(entry).id(); reviewed[id] != "" {
			putBack[id] = true
		}
	}
}

// versions returns the blobs of each page that may have a review, newest first and across moves.
func (h *History) versions(heads []string) map[string][]string {
	// becomes maps a path in some commit to the pages that the file at that path is today, after any moves.
	versions, becomes := map[string][]string{}, map[string][]string{}
	found := h.git("", slices.Concat([]string{"grep", "-l", "-z", "--no-full-name", "--no-color", "-E", `verified["']? *:`}, heads, []string{"--", "."})...)
	for match := range strings.SplitSeq(found, "\x00") {
		if _, page, _ := strings.Cut(match, ":"); IsMarkdown(page) {
			becomes[page] = []string{page}
		}
	}
	log := strings.Fields("log --raw -z --no-abbrev --format= --root -m --find-renames --relative --topo-order --no-follow --no-color --no-show-signature")
	// Each change is ":MODE MODE OLD NEW STATUS", the file's path and, for a move, its new path.
	for fields := strings.Split(h.git("", slices.Concat(log, heads, []string{"--", "."})...), "\x00"); len(fields) > 2; fields = fields[1:] {
		change := strings.Fields(fields[0])
		if len(change) != 5 || change[0][0] != ':' || change[4] == "D" {
			continue
		}
		from, to := fields[1], fields[1]
		if change[4][0] == 'R' {
			to = fields[2]
		}
		for _, page := range becomes[to] {
			if versions[page] = append(versions[page], change[3]); !slices.Contains(becomes[from], page) {
				becomes[from] = append(becomes[from], page)
			}
		}
	}
	return versions
}
