package okf

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
)

// Node is a file or folder in a tree from [Hash] or [Bundle.Tree].
type Node struct {
	// Path is "." for the root.
	Path     string  `json:"path"`
	Folder   bool    `json:"folder,omitempty"`
	Hash     string  `json:"hash,omitempty"`
	Title    string  `json:"title,omitempty"`
	Pages    int     `json:"pages,omitempty"`
	Words    int     `json:"words,omitempty"`
	Children []*Node `json:"children,omitempty"`
}

// Prune drops what is more than depth levels below n. Totals and hashes stay.
func (n *Node) Prune(depth int) {
	if depth <= 0 {
		n.Children = nil
	}
	for _, child := range n.Children {
		child.Prune(depth - 1)
	}
}

// assemble puts files, sorted by path, under their folders.
func assemble(files []*Node) *Node {
	folders := map[string]*Node{".": {Path: ".", Folder: true}}
	var attach func(n *Node)
	attach = func(n *Node) {
		name := path.Dir(n.Path)
		if folders[name] == nil {
			folders[name] = &Node{Path: name, Folder: true}
			attach(folders[name])
		}
		folders[name].Children = append(folders[name].Children, n)
	}
	for _, file := range files {
		attach(file)
	}
	return folders["."]
}

// Tree returns the pages by folder, with counts of pages and words. As everywhere,
// indexes and logs do not count as pages, and nor does what skip selects.
func (b *Bundle) Tree(skip ...func(path string) bool) *Node {
	files := make([]*Node, len(b.Pages))
	for i, page := range b.Pages {
		files[i] = &Node{Path: page.Path, Title: page.Title, Words: page.Words}
		if page.IsConcept() && !slices.ContainsFunc(skip, func(skips func(string) bool) bool { return skips(page.Path) }) {
			files[i].Pages = 1
		}
	}
	root := assemble(files)
	root.total()
	return root
}

func (n *Node) total() {
	for _, child := range n.Children {
		child.total()
		n.Pages += child.Pages
		n.Words += child.Words
	}
}

// HashOptions adjusts [Hash].
type HashOptions struct {
	// NoLog leaves out every log.md.
	NoLog bool
}

// Hash returns the Merkle tree of the bundle in dir. A file's hash is the
// SHA-256 of its bytes, and a folder's covers its children's names and hashes.
func Hash(dir string, options HashOptions) (*Node, error) {
	files, skipped, err := List(dir)
	if err != nil {
		return nil, err
	}
	if failed := Errors(skipped); len(failed) > 0 {
		return nil, failed[0]
	}
	root, err := openRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files = slices.DeleteFunc(files, func(f File) bool { return options.NoLog && IsLog(f.Path) })
	nodes, err := cores.Map(0, files, func(file File) (*Node, error) {
		hash, err := hashFile(root, file)
		return &Node{Path: file.Path, Hash: hash}, err
	})
	if err != nil {
		return nil, err
	}
	tree := assemble(nodes)
	tree.hashFolder()
	return tree, nil
}

func hashFile(root *os.Root, file File) (string, error) {
	f, err := root.Open(file.Path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	// The wrapper hides WriteTo, which would bring a buffer larger than most pages.
	if _, err := io.CopyBuffer(sum, struct{ io.Reader }{f}, make([]byte, min(file.Stamp.Size+1, 64<<10))); err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

func (n *Node) hashFolder() {
	records := make([]string, len(n.Children))
	for i, child := range n.Children {
		if child.Folder {
			child.hashFolder()
		}
		records[i] = fmt.Sprintf("%s\x00%t\x00%s\x00", pathKey(path.Base(child.Path)), child.Folder, child.Hash)
	}
	slices.Sort(records)
	n.Hash = disk.Digest([]byte(strings.Join(records, "")))
}
