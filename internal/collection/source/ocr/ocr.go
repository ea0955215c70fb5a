// Package ocr has tesseract recognise the words in a picture.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"image"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"compendium/internal/collection/source/content"
)

const (
	// MaxTime is the most that one page may take.
	MaxTime = time.Minute
	// Unknown stands for a word that tesseract doubts.
	Unknown = "\ufffd"
	// Advice says how to get tesseract.
	Advice = "install tesseract to read it (apt install tesseract-ocr, or brew install tesseract)"
	// leastConfidence, of 100, is what tesseract must have in a word for it to be more than a gap.
	leastConfidence = 50
)

// Line is a line of words. Its measures and theirs are in pixels from the top left corner.
type Line struct {
	Paragraph   int
	Top, Height float64
	Words       []Word
}

// Word is part of a [Line].
type Word struct {
	Text                     string
	Left, Top, Width, Height float64
}

// MaxPages is how many scanned pages one file may have.
const MaxPages = 500

// Installed reports whether tesseract is on PATH.
func Installed() bool {
	_, err := exec.LookPath("tesseract")
	return err == nil
}

// Read must be given a picture, since tesseract takes anything else for a list of files to open. Options are tesseract's own.
func Read(ctx context.Context, picture []byte, options ...string) ([]Line, error) {
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	arguments := append([]string{"stdin", "stdout", "-c", "tessedit_create_tsv=1"}, options...)
	if languages := os.Getenv(content.OCRLanguages); languages != "" {
		arguments = append(arguments, "-l", languages)
	}
	command := exec.CommandContext(ctx, "tesseract", arguments...)
	// Its threads only slow it down, the more so when several files are read at once.
	command.Stdin, command.Env = bytes.NewReader(picture), []string{"OMP_THREAD_LIMIT=1"}
	// It is given what it needs to start and to find its data, and so no keys.
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "TESSDATA_PREFIX", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	out, err := command.Output()
	switch exit, _ := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return linesOf(string(out)), nil
	case ctx.Err() != nil:
		return nil, content.Unreadable("scanned page not read within %v", MaxTime)
	case exit != nil && bytes.Contains(exit.Stderr, []byte("Failed loading language")):
		return nil, &content.UnreadableError{Reason: "a scan, but tesseract lacks the data for its language; see tesseract --list-langs and " + content.OCRLanguages, NeedsProgram: true}
	}
	return nil, content.Unreadable("a scan on which tesseract failed")
}

// WordsOf places the words of a page of some size. Each is as tall as its neighbours and
// reaches to the next, so that together they cover their line, and no other if the scan is askew.
func WordsOf(lines []Line, size image.Point) (words []content.Word) {
	width, height := float64(size.X), float64(size.Y)
	for _, line := range lines {
		for i := range line.Words {
			w, before, next := line.Words[i], line.Words[max(i-1, 0)], line.Words[min(i+1, len(line.Words)-1)]
			words = append(words, content.Word{Text: w.Text, Opens: i == 0, Box: content.Box{
				Left: w.Left / width, Right: max(w.Left+w.Width, min(next.Left, w.Left+w.Width+line.Height)) / width,
				Top: min(before.Top, w.Top, next.Top) / height, Bottom: max(before.Top+before.Height, w.Top+w.Height, next.Top+next.Height) / height,
			}})
		}
	}
	return words
}

// linesOf reads tesseract's table.
func linesOf(table string) (lines []Line) {
	const paragraphLevel, lineLevel, wordLevel = "3", "4", "5"
	paragraph := 0
	for row := range strings.Lines(table) {
		fields := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(fields) < 12 {
			continue
		}
		number := func(i int) float64 {
			n, _ := strconv.ParseFloat(fields[i], 64) // the header row has no level, and is passed over
			return n
		}
		switch word := strings.TrimSpace(fields[11]); {
		case fields[0] == paragraphLevel:
			paragraph++
		case fields[0] == lineLevel:
			lines = append(lines, Line{Paragraph: paragraph, Top: number(7), Height: number(9)})
		case fields[0] == wordLevel && word != "" && word != "|" && lines != nil:
			if number(10) < leastConfidence {
				word = Unknown
			}
			last := &lines[len(lines)-1]
			last.Words = append(last.Words, Word{word, number(6), number(7), number(8), number(9)})
		}
	}
	return lines
}
