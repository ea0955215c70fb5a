package pdf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/go-fonts/dejavu/dejavusanscondensed"
	"codeberg.org/go-fonts/dejavu/dejavusanscondensedbold"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"codeberg.org/go-fonts/dejavu/dejavuserifcondensed"
	"codeberg.org/go-fonts/dejavu/dejavuserifcondensedbold"
	"codeberg.org/go-fonts/dejavu/dejavuserifcondensedbolditalic"
	"codeberg.org/go-fonts/dejavu/dejavuserifcondenseditalic"
	imagefont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// A face is one of the built-in fonts. Bold and italic are bits of the serif ones.
type face uint8

const (
	serif face = iota
	serifBold
	serifItalic
	serifBoldItalic
	sans
	sansBold
	mono
)

func builtIn(f face) []byte {
	return [...][]byte{
		dejavuserifcondensed.TTF, dejavuserifcondensedbold.TTF, dejavuserifcondenseditalic.TTF, dejavuserifcondensedbolditalic.TTF,
		dejavusanscondensed.TTF, dejavusanscondensedbold.TTF, dejavusansmono.TTF,
	}[f]
}

func (f face) bold() face {
	if f == mono {
		return f
	}
	return f | serifBold
}

func (f face) italic() face {
	if f == mono {
		return f
	}
	return f&serifBold | serifItalic
}

// A font knows which characters it has. fpdf does not: it prints a missing one as nothing.
type font struct {
	name   string
	data   []byte
	tables *sfnt.Font
	buffer sfnt.Buffer
	// drawn fonts have PostScript outlines, which fpdf cannot embed. Each is made into a path once.
	drawn    bool
	outlines map[rune]string
	// widths are in thousandths of the size, plus one; 0 is not yet known and -1 is missing.
	widths [1 << 16]int16
}

func parseFont(name string, data []byte) (*font, error) {
	const directory = 12 // bytes before a font's list of tables
	if bytes.HasPrefix(data, []byte("ttcf")) && len(data) > 16 {
		// A collection's tables are addressed from the start of the file, so
		// moving the first font's directory there makes it a plain font.
		if at := int(binary.BigEndian.Uint32(data[12:])); at+directory < len(data) {
			size := directory + 16*int(binary.BigEndian.Uint16(data[at+4:]))
			copy(data, data[at:min(at+size, len(data))])
		}
	}
	tables, err := sfnt.Parse(data)
	if err != nil {
		return nil, errors.New("it is not a TrueType or OpenType font")
	}
	return &font{name: name, data: data, tables: tables, drawn: bytes.HasPrefix(data, []byte("OTTO")), outlines: map[rune]string{}}, nil
}

const maxFontBytes = 100 << 20

func readFont(name, path string) (*font, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFontBytes {
		return nil, fmt.Errorf("it is not a file of at most %d MB", maxFontBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseFont(name, data)
}

// CheckFont reports whether the file at path can serve as a font. No path is fine.
func CheckFont(path string) error {
	_, err := userFont(path)
	return err
}

func userFont(path string) ([]*font, error) {
	if path == "" {
		return nil, nil
	}
	f, err := readFont("user", path)
	if err != nil {
		return nil, fmt.Errorf("cannot use the font %s: %w; give --font a .ttf, .otf or .ttc file", path, err)
	}
	return []*font{f}, nil
}

// width is in thousandths of the font size.
func (f *font) width(r rune) (width int16, found bool) {
	if r > 0xFFFF { // fpdf cannot address these
		return 0, false
	}
	if f.widths[r] == 0 {
		f.widths[r] = -1
		if glyph, err := f.tables.GlyphIndex(&f.buffer, r); err == nil && glyph != 0 {
			em := f.tables.UnitsPerEm()
			advance, _ := f.tables.GlyphAdvance(&f.buffer, glyph, fixed.Int26_6(em), imagefont.HintingNone) // zero if it has none
			f.widths[r] = 1 + int16((int(advance)*1000+int(em)/2)/int(em))
		}
	}
	return f.widths[r] - 1, f.widths[r] > 0
}

// A fontSet finds a font for each character, loading no more than it must.
type fontSet struct {
	faces  [mono + 1]*font
	extra  []*font
	system func() []string
	tried  int
}

func (s *fontSet) face(f face) *font {
	if s.faces[f] == nil {
		s.faces[f], _ = parseFont("dejavu"+strconv.Itoa(int(f)), builtIn(f)) // embedded, and tested
	}
	return s.faces[f]
}

// find returns nil if no font has r.
func (s *fontSet) find(f face, r rune) (*font, int16) {
	for _, f := range [...]face{f, sans | f&serifBold, sans} {
		if width, found := s.face(f).width(r); found {
			return s.face(f), width
		}
	}
	for i := 0; r <= 0xFFFF && (i < len(s.extra) || s.loadSystemFont()); i++ {
		if width, found := s.extra[i].width(r); found {
			return s.extra[i], width
		}
	}
	return nil, 0
}

func (s *fontSet) loadSystemFont() bool {
	for _, path := range s.system()[s.tried:] {
		s.tried++
		if f, err := readFont("system"+strconv.Itoa(s.tried), path); err == nil {
			s.extra = append(s.extra, f)
			return true
		}
	}
	return false
}

// systemFonts finds the CJK fonts that come with common systems, those
// made for the language first, since Han characters differ in shape between them.
func systemFonts(language string) []string {
	wanted := map[string][]string{
		"ja": {"ipaexg.ttf", "ipag.ttf", "yugothr.ttc", "meiryo.ttc", "msgothic.ttc"},
		"ko": {"nanumgothic.ttf", "malgun.ttf", "applegothic.ttf"},
		"zh": {"droidsansfallbackfull.ttf", "droidsansfallback.ttf", "wqy-microhei.ttc", "wqy-zenhei.ttc", "msyh.ttc", "simhei.ttf", "arial unicode.ttf"},
	}
	base, _, _ := strings.Cut(language, "-")
	names := slices.Concat(wanted[base], wanted["zh"], wanted["ja"], wanted["ko"], []string{"notosanscjk-regular.ttc"})
	dirs := []string{"/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts", "/System/Library/Fonts"}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, ".fonts"), filepath.Join(home, ".local", "share", "fonts"), filepath.Join(home, "Library", "Fonts"))
	}
	if windows := os.Getenv("WINDIR"); windows != "" {
		dirs = append(dirs, filepath.Join(windows, "Fonts"))
	}
	found := map[string]string{}
	for _, dir := range dirs {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // most of these folders are absent
			found[strings.ToLower(filepath.Base(path))] = path
			return nil
		})
	}
	var paths []string
	for _, name := range names {
		if path := found[name]; path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
