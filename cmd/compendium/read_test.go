package main

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestReadWritesAPageAsAnImage(t *testing.T) {
	pdf, err := filepath.Abs("../../internal/collection/source/testdata/pdf-table-continued.pdf")
	if err != nil {
		t.Fatal(err)
	}
	var chart bytes.Buffer
	picture := filepath.Join(t.TempDir(), "chart.png")
	if err := png.Encode(&chart, image.NewGray(image.Rect(0, 0, 900, 600))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(picture, chart.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}

	runServedScript(t, "read_image", map[string]string{"PDF": pdf, "PICTURE": picture})
}
