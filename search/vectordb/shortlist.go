package vectordb

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/okf"
)

const (
	// leastSketched vectors take about as long to compare exactly as a shortlist does.
	leastSketched = 2_000
	// partRecords make one part of the file, which is read and checked at once.
	partRecords = 1_024
	// mostSampled vectors say well enough where each dimension lies.
	mostSampled = 1_000
)

// sketchHeader starts a file of sketches, after its own length and checksum. The parts follow it.
type sketchHeader struct {
	// Stamp is the state of the database that was sketched.
	Stamp  string
	Spread spread
	Parts  []sketchPart
}

type sketchPart struct {
	Bytes    int
	Checksum uint32
}

var errNoSketches = errors.New("no sketches of the store as it is")

// shortlist returns the ids of the n rows that their sketches put nearest to a vector,
// or of every row if there are no sketches.
//
// The sketches are a file in the cache folder, so a read-only store has them too. They are made
// again whenever the database has changed, and a file that is missing or damaged only costs time.
func (d sqlite) shortlist(ctx context.Context, s *Store, vector []float32, n int) ([]int64, error) {
	stamp, settled := d.stamp()
	cache, err := okf.CacheDir(filepath.Dir(d.file))
	if err != nil || !settled {
		return d.rows(ctx, s) // sketches that cannot be kept cost more than they save
	}
	name := filepath.Join(cache, disk.Digest(fmt.Appendf(nil, "%q %q %q", filepath.Base(d.file), s.collection, s.model))[:24]+".sketch1")
	if file, err := os.Open(name); err == nil {
		defer file.Close()
		if rows, err := nearestSketches(file, stamp, vector, n); err == nil {
			return rows, nil
		}
	}
	rows, err := d.rows(ctx, s)
	if err != nil || len(rows) < leastSketched {
		return rows, err
	}
	data, err := d.sketch(ctx, s, rows, stamp, len(vector))
	if data == nil || err != nil {
		return rows, err
	}
	_ = disk.WriteFile(name, data)
	return nearestSketches(bytes.NewReader(data), stamp, vector, n)
}

// stamp tells one state of the database from another. It is not settled while
// the file is so new that another write could leave its time as it is.
func (d sqlite) stamp() (stamp string, settled bool) {
	file := disk.RealPath(d.file)
	data, log := okf.StampOf(file), okf.StampOf(file+"-wal")
	if log.Size == 0 { // a reader may leave an empty log
		return fmt.Sprint(data), data.Settled && data.Size > 0
	}
	return fmt.Sprint(data, log), data.Settled && log.Settled
}

// sketch returns the file of some rows' sketches, or nil if they have gone meanwhile.
func (d sqlite) sketch(ctx context.Context, s *Store, rows []int64, stamp string, dimensions int) ([]byte, error) {
	var sampled []int64
	for i := range mostSampled {
		sampled = append(sampled, rows[i*len(rows)/mostSampled])
	}
	var sample [][]float32
	err := d.scan(ctx, s, sampled, dimensions, func(row storedRow) { sample = append(sample, normalize(slices.Clone(row.vector))) })
	if err != nil || sample == nil {
		return nil, err
	}
	header := sketchHeader{Stamp: stamp, Spread: spreadOf(sample)}
	parts, err := cores.Map(connections(), slices.Collect(slices.Chunk(rows, partRecords)), func(rows []int64) ([]byte, error) {
		records := make([]byte, 0, len(rows)*header.Spread.recordBytes())
		err := d.scan(ctx, s, rows, dimensions, func(row storedRow) { records = header.Spread.appendRecord(records, row.id, normalize(row.vector)) })
		return records, err
	})
	for _, part := range parts {
		header.Parts = append(header.Parts, sketchPart{len(part), crc32.ChecksumIEEE(part)})
	}
	var encoded bytes.Buffer
	if err := errors.Join(err, gob.NewEncoder(&encoded).Encode(header)); err != nil {
		return nil, err
	}
	prefix := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(encoded.Len())), crc32.ChecksumIEEE(encoded.Bytes()))
	return slices.Concat(append([][]byte{prefix, encoded.Bytes()}, parts...)...), nil
}

func nearestSketches(file io.ReaderAt, stamp string, vector []float32, n int) ([]int64, error) {
	var prefix [8]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return nil, err
	}
	encoded, _ := io.ReadAll(io.NewSectionReader(file, 8, int64(binary.LittleEndian.Uint32(prefix[:])))) // the checksum tells
	var header sketchHeader
	if crc32.ChecksumIEEE(encoded) != binary.LittleEndian.Uint32(prefix[4:]) || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&header) != nil ||
		header.Stamp != stamp || len(header.Spread.Mean) != len(vector) {
		return nil, errNoSketches
	}
	starts := []int64{int64(8 + len(encoded))}
	for i, part := range header.Parts {
		starts = append(starts, starts[i]+int64(part.Bytes))
	}
	estimator, estimates := header.Spread.estimator(normalize(slices.Clone(vector))), make([][]estimate, len(header.Parts))
	buffers := sync.Pool{New: func() any { return new(make([]byte, partRecords*header.Spread.recordBytes())) }}
	err := cores.Try(0, len(header.Parts), func(i int) error {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		records := (*buffer)[:header.Parts[i].Bytes]
		if read, _ := file.ReadAt(records, starts[i]); read < len(records) || crc32.ChecksumIEEE(records) != header.Parts[i].Checksum {
			return errNoSketches
		}
		estimates[i] = estimator.appendEstimates(make([]estimate, 0, partRecords), records)
		return nil
	})
	return bestRows(slices.Concat(estimates...), n), err
}

// bestRows returns the ids of the n best estimates, in the order of the ids.
func bestRows(estimates []estimate, n int) (rows []int64) {
	// Only those that beat the nth best so far need sorting.
	var best []estimate
	least := float32(math.Inf(-1))
	trim := func() {
		slices.SortFunc(best, func(a, b estimate) int {
			return cmp.Or(cmp.Compare(b.similarity, a.similarity), cmp.Compare(a.row, b.row))
		})
		if len(best) >= n {
			best, least = best[:n], best[n-1].similarity
		}
	}
	for _, e := range estimates {
		if e.similarity > least {
			if best = append(best, e); len(best) == 2*n {
				trim()
			}
		}
	}
	trim()
	for _, e := range best {
		rows = append(rows, e.row)
	}
	slices.Sort(rows)
	return rows
}
