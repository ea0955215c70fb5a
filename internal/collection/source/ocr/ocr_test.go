package ocr

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestTesseractGetsNoKeys(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	const script = `#!/bin/sh
printf '4\t1\t1\t1\t1\t0\t0\t0\t9\t9\t-1\t\n5\t1\t1\t1\t1\t1\t0\t0\t9\t9\t99\t%s\n' "$OPENAI_API_KEY$TESSDATA_PREFIX"`
	if err := os.WriteFile(filepath.Join(dir, "tesseract"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("OPENAI_API_KEY", "secret")
	t.Setenv("TESSDATA_PREFIX", "data")
	if got, err := Read(t.Context(), nil); err != nil || fmt.Sprint(got) != "[{0 0 9 [{data 0 0 9 9}]}]" {
		t.Errorf("got %v, %v", got, err)
	}
}
