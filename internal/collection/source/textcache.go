package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/legacy"
	"compendium/internal/collection/source/ocr"
)

// textCache is the file that holds what was read from some bytes. It is empty for bytes that are not cached.
type textCache string

// readersBuild, if the linker sets it, names the readers, so that their text outlives a rebuild that leaves them as they are.
var readersBuild string

// thisBuild is part of every key, so that a better reader never returns an older one's text.
var thisBuild = sync.OnceValue(func() string {
	if readersBuild != "" {
		return readersBuild
	}
	program, _ := os.Executable() // without one, Stat fails
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10)
})

// installed says which of the programs that readers call are there.
func installed() string { return fmt.Sprint(ocr.Installed(), legacy.Installed()) }

// mayCachePartial is false if tesseract is installed. A partial reading may then lack only a language's data, and we cannot tell when that is added.
func mayCachePartial() bool { return !ocr.Installed() }

// textCacheFor caches the binary formats, and long CSV files. The others are parsed about as fast as their text is read back.
func textCacheFor(file content.File) textCache {
	const longBytes = 1 << 20
	if format := formatOf(file); format.Binary || format == formatOfName(".csv") && file.ContentType == "" && len(file.Data) > longBytes {
		return textCacheNamed(disk.Digest([]byte(thisBuild()+format.Name+os.Getenv(content.OCRLanguages)+disk.Digest(file.Data))) + ".json")
	}
	return ""
}

func textCacheNamed(name string) textCache {
	if name == "" || thisBuild() == "" || os.Getenv("COMPENDIUM_NO_CACHE") != "" {
		return ""
	}
	dir, err := disk.CacheDir("text")
	if err != nil {
		return ""
	}
	return textCache(filepath.Join(dir, filepath.Base(name)))
}

func (c textCache) get() (r reading, ok bool) {
	data, err := os.ReadFile(string(c))
	head, rest, _ := bytes.Cut(data, []byte("\n"))
	var saved cachedReading
	if err != nil || json.Unmarshal(head, &saved) != nil || saved.TextBytes < 0 || saved.TextBytes > len(rest) || saved.TextBytes+saved.ValuesBytes != len(rest) ||
		saved.Checksum != 0 && saved.Checksum != crc32.ChecksumIEEE(rest) || saved.PartialWith != "" && saved.PartialWith != installed() {
		return r, false
	}
	r = saved.reading
	r.Document.Text, r.Document.Values, r.cached = string(rest[:saved.TextBytes]), string(rest[saved.TextBytes:]), filepath.Base(string(c))
	disk.Touch(string(c))
	return r, true
}

// cachedReading is the first line of a file. The text and the cells' values follow as they are, since JSON would copy them twice.
type cachedReading struct {
	reading
	TextBytes, ValuesBytes int
	Checksum               uint32
}

// put returns the name of the file, or nothing if it could not be saved.
func (c textCache) put(r reading) string {
	text, values := r.Document.Text, r.Document.Values
	r.Document.Text, r.Document.Values = "", ""
	if c == "" {
		return ""
	}
	head, err := json.Marshal(cachedReading{r, len(text), len(values), crc32.ChecksumIEEE([]byte(text + values))})
	if err != nil || !c.write(string(head)+"\n", text, values) {
		return ""
	}
	return filepath.Base(string(c))
}

// trimmedAt is the hour in which this process last trimmed the cache.
var trimmedAt atomic.Int64

// write needs no sync and no lock, since a file that is torn fails its checksum.
func (c textCache) write(parts ...string) bool {
	dir := filepath.Dir(string(c))
	if hour := time.Now().Unix() / 3600; trimmedAt.Swap(hour) != hour {
		disk.Trim(dir)
	}
	_ = os.MkdirAll(dir, 0o700) // opening the file then fails too
	file, err := os.OpenFile(string(c), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	for i := 0; i < len(parts) && err == nil; i++ {
		_, err = file.WriteString(parts[i])
	}
	return errors.Join(err, file.Close()) == nil
}
