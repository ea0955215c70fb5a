package seal

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"
)

// Zip returns files as an archive for which [PercentSigned] holds. The hash is the archive's comment, which programs drop when they save.
func Zip(folder string, files map[string][]byte, modified time.Time) ([]byte, error) {
	var data bytes.Buffer
	archive, room := zip.NewWriter(&data), PercentComment(nil)
	_ = archive.SetComment(string(room)) // only a long one fails
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: folder + name, Method: zip.Deflate, Modified: modified})
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	signed := bytes.TrimSuffix(data.Bytes(), room)
	return append(signed, PercentComment(signed)...), err
}

// ZipParts is [Zip] for the files that a template writes. Each follows a form feed, which no tidy text has, and a line with its name.
func ZipParts[Data any](layout *template.Template, data Data, modified time.Time) ([]byte, error) {
	var parts strings.Builder
	if err := layout.Execute(&parts, data); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, part := range strings.Split(parts.String(), "\f")[1:] {
		name, markup, _ := strings.Cut(part, "\n")
		files[name] = []byte(markup)
	}
	return Zip("", files, modified)
}
