// Package placeholder names the files that stand in for a document which is kept elsewhere, or in a closed format.
package placeholder

import (
	"bytes"
	"context"
	"path"
	"strings"

	"compendium/internal/collection/source/content"
)

// Format reads nothing, and says how to get the document. It has no name, so that it is not listed as readable.
func Format() content.Format {
	return content.Format{
		Extensions: strings.Fields(".msg .gdoc .gsheet .gslides .gdraw .gform .paper"),
		Sniff:      isLFSPointer, Read: read,
	}
}

func isLFSPointer(data []byte) bool {
	return bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/v1"))
}

// ErrInICloud is the reason for a file of which iCloud has left only a stub.
var ErrInICloud = content.Unreadable("not downloaded from iCloud; choose Download Now in the Finder")

// InICloud returns the name of the file that a stub such as ".Prices.xlsx.icloud" stands for.
func InICloud(stub string) (name string, ok bool) {
	name, ok = strings.CutSuffix(stub, ".icloud")
	return strings.TrimPrefix(name, "."), ok && len(name) > 1 && name[0] == '.'
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	switch {
	case isLFSPointer(file.Data):
		return nil, content.Unreadable("only a Git LFS pointer; fetch the file with git lfs pull")
	case strings.EqualFold(path.Ext(file.Name), ".msg"):
		return nil, content.Unreadable("Outlook's .msg is not read; save the message as .eml")
	}
	return nil, content.Unreadable("only a link to a document in Google Drive or Dropbox; download it as DOCX, XLSX, PPTX or PDF")
}
