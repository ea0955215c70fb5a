package display

import (
	"encoding/base64"
	"net/url"
	"path"
	"strings"
)

// maxPictureBytes bounds what one page embeds, since each use of a picture is a copy.
const maxPictureBytes = 64 << 20

var pictureTypes = map[string]string{
	".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".avif": "avif", ".svg": "svg+xml",
}

// An album is what a report's prose can show or link to: its folder's files, its anchors and the reports beside it.
type album struct {
	files    map[string][]byte
	embedded int
	// places has the report's anchors by a page's anchor, "#" and the anchor of a heading on it.
	places  map[string]string
	repeats map[string]int
	// library has the reports that are published beside this one.
	library map[string]*Report
}

// A page is where some prose was written, and what a person did to it there.
type page struct {
	album          *album
	folder, anchor string
	edited         bool
}

// Picture returns, as a data URL, the picture that the prose names by a path in
// its compendium. It is empty if there is none.
func (p Prose) Picture(target string) string {
	if p.page.album == nil {
		return ""
	}
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	name := path.Join(p.page.folder, target)
	if path.IsAbs(target) {
		name = path.Clean(target)[1:]
	}
	album := p.page.album
	data, kind := album.files[name], pictureTypes[strings.ToLower(path.Ext(name))]
	if len(data) == 0 || kind == "" || album.embedded+len(data) > maxPictureBytes {
		return ""
	}
	album.embedded += len(data)
	return "data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
}
