package render

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
)

// Packed is one format as a single file, to send to somebody.
type Packed struct {
	Name     string
	Data     []byte
	Warnings []string
}

// Pack returns a format as one file that is named after base. OKF, being a folder, is zipped.
func (l *Loaded) Pack(base string, format Format, opts Options) (Packed, error) {
	out, err := l.build(format, opts)
	packed := Packed{Name: format.Path(base), Data: out.file, Warnings: out.warnings}
	switch {
	case err != nil:
	case format == HTML:
		packed.Name, packed.Data = base+".html", out.folder["index.html"]
	case format == OKF:
		packed.Data, err = l.zip(packed.Name, out.folder)
		packed.Name += ".zip"
	}
	return packed, err
}

func (l *Loaded) zip(folder string, files Files) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: l.Compendium.GeneratedAt})
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}
