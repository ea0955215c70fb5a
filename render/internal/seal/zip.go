package seal

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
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
