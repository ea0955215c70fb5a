package source

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/collection/source/content"
)

// maxTextCacheBytes bounds the cache of extracted text. What was used longest ago goes first.
const maxTextCacheBytes = 512 << 20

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

// textCacheFor caches the binary formats only. The others are parsed about as fast as their text is read back.
func textCacheFor(file content.File) textCache {
	format := formatOf(file)
	if !format.Binary || thisBuild() == "" || os.Getenv("COMPENDIUM_NO_CACHE") != "" {
		return ""
	}
	dir, err := disk.CacheDir("text")
	if err != nil {
		return ""
	}
	return textCache(filepath.Join(dir, disk.Digest([]byte(thisBuild()+format.Name+os.Getenv(content.OCRLanguages)+disk.Digest(file.Data)))+".json"))
}

func (c textCache) get() (r reading, ok bool) {
	if c == "" {
		return r, false
	}
	data, err := os.ReadFile(string(c))
	head, rest, _ := bytes.Cut(data, []byte("\n"))
	var saved cachedReading
	if err != nil || json.Unmarshal(head, &saved) != nil || saved.TextBytes < 0 || saved.TextBytes > len(rest) || saved.TextBytes+saved.ValuesBytes != len(rest) {
		return r, false
	}
	r = saved.reading
	r.Document.Text, r.Document.Values = string(rest[:saved.TextBytes]), string(rest[saved.TextBytes:])
	_ = os.Chtimes(string(c), time.Time{}, time.Now()) // at worst it is dropped sooner
	return r, true
}

// cachedReading is the first line of a file. The text and the cells' values follow as they are, since JSON would copy them twice.
type cachedReading struct {
	reading
	TextBytes, ValuesBytes int
}

// put ignores failures, since without a cache only speed is lost. A torn file is too short, so it needs no sync.
func (c textCache) put(r reading) {
	text, values, dir := r.Document.Text, r.Document.Values, filepath.Dir(string(c))
	r.Document.Text, r.Document.Values = "", ""
	head, err := json.Marshal(cachedReading{r, len(text), len(values)})
	if c == "" || err != nil || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	if file, err := os.OpenFile(string(c), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		for _, part := range []string{string(head) + "\n", text, values} {
			_, _ = file.WriteString(part)
		}
		_ = file.Close()
		textCacheRoom.use(dir, int64(len(head)+len(text)+len(values)), maxTextCacheBytes)
	}
}

// room is how much more may be written before the cache must be measured again.
type room struct {
	mu   sync.Mutex
	left int64
}

var textCacheRoom room

func (r *room) use(dir string, size, limit int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.left -= size; r.left >= 0 {
		return
	}
	files := slices.DeleteFunc(disk.NewestFirst(dir), func(file fs.FileInfo) bool { return !cachedName().MatchString(file.Name()) })
	r.left = limit
	for _, file := range files {
		if r.left-file.Size() >= limit/10 || os.Remove(filepath.Join(dir, file.Name())) != nil {
			r.left -= file.Size()
		}
	}
}
