package okfreport

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const scribeSample = "../../testdata/formats/scribe-okf-1"

func TestCheckFindsEachCode(t *testing.T) {
	const section, source = "sections/s01.md", "sources/c01.md"
	for _, test := range []struct{ page, old, new, want string }{
		{"notes.txt", "", "x", "notes.txt: [non_markdown_file]"},
		{"sections/log.md", "", "# Log", "sections/log.md: [log_forbidden]"},
		{section, "Plants differ", "Plants \xff", "sections/s01.md:25: [invalid_utf8]"},
		{sourcesIndex, "# Sources", "---\na: b\n---\n# Sources", "sources/index.md:1: [index_frontmatter]"},
		{sourcesIndex, "# Sources", "Sources", "sources/index.md:1: [index_heading_missing]"},
		{sourcesIndex, "c01.md", "c09.md", "sources/index.md:3: [broken_index_link]"},
		{section, "---\n", "", "sections/s01.md:1: [invalid_frontmatter]"},
		{section, "title: Collection", "title: a: b", "sections/s01.md:4: [invalid_frontmatter]"},
		{source, "resource:", "url:", "sources/c01.md:1: [required_field_missing]"},
		{"extra.md", "", "---\ntitle: x\n---\n", "extra.md:1: [required_field_missing]"},
		{section, "Compendium Section", "Note", "sections/s01.md:2: [profile_field_invalid]"},
		{RootPage, "'1'", "1", "compendium.md:14: [profile_field_invalid]"},
		{section, "- black mass", "- 7", "sections/s01.md:7: [invalid_tags]"},
		{section, "'2026-07-01T12:00:00+00:00'", "soon", "sections/s01.md:8: [invalid_timestamp]"},
		{source, "v1.2", "1.2", "sources/c01.md:10: [invalid_revision]"},
		{source, "'2026-07-01T11:58:00Z'", "2026-07-01T11:58:00Z", "sources/c01.md:11: [invalid_accessed_at]"},
		{source, "11:58:00Z", "11:58:00", "sources/c01.md:11: [invalid_accessed_at]"},
		{section, "# Guiding Questions", "# Questions", "sections/s01.md: [profile_heading_missing]"},
		{section, "id: S01", "id: c01!", "sources/c01.md:3: [duplicate_normalized_id]"},
		{source, "id: C01", "id: C02", "sources/c01.md:3: [id_filename_mismatch]"},
		{section, "sources/c01", "sources/c02", "sections/s01.md:33: [broken_source_link]"},
		{section, "../sources", "../../sources", "sections/s01.md:33: [path_traversal]"},
	} {
		files, _, err := ReadFiles(scribeSample)
		if err != nil || Check(files) != nil {
			t.Fatal(err, Check(files))
		}
		files[test.page] = bytes.Replace(files[test.page], []byte(test.old), []byte(test.new), 1)
		if got := Check(files); len(got) != 1 || !bytes.HasPrefix([]byte(got[0].Error()), []byte(test.want)) {
			t.Errorf("got %v, want %s", got, test.want)
		}
	}
}

func TestCheckDir(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("..", filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	for path, want := range map[string][]string{
		filepath.Join(dir, "absent"):          {"bundle_missing"},
		filepath.Join(scribeSample, RootPage): {"bundle_not_directory"},
		dir:                                   {"required_file_missing", "required_file_missing", "symlink_forbidden", "required_file_missing", "required_file_missing"},
	} {
		problems, err := CheckDir(path)
		if err != nil || !slices.EqualFunc(problems, want, func(p *Problem, code string) bool { return p.Code == code }) {
			t.Errorf("%s: got %v, %v; want %v", path, problems, err, want)
		}
	}
}
