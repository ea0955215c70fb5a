package disk

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"os"
	"slices"

	"compendium/internal/base/cores"
)

// Pack encodes records in shards, so that all cores can share the work. Each
// is its length, its checksum and a gob.
func Pack[Record any](records []Record) ([]byte, error) {
	const shardRecords = 512
	encoded, err := cores.Map(0, slices.Collect(slices.Chunk(records, shardRecords)), func(shard []Record) ([]byte, error) {
		buffer := bytes.NewBuffer(make([]byte, 8))
		err := gob.NewEncoder(buffer).Encode(shard)
		data := buffer.Bytes()
		binary.LittleEndian.PutUint32(data, uint32(len(data)-8))
		binary.LittleEndian.PutUint32(data[4:], crc32.ChecksumIEEE(data[8:]))
		return data, err
	})
	return slices.Concat(encoded...), err
}

// Unpack returns the records of each shard that is whole, in a file that holds what [Pack] gave.
func Unpack[Record any](name string) []Record {
	data, _ := os.ReadFile(name) // no file, no records
	var encoded [][]byte
	for len(data) >= 8 && int64(binary.LittleEndian.Uint32(data)) <= int64(len(data)-8) {
		end := 8 + int(binary.LittleEndian.Uint32(data))
		encoded, data = append(encoded, data[4:end]), data[end:]
	}
	shards := make([][]Record, len(encoded))
	cores.Each(len(encoded), func(i int) {
		sum, payload := binary.LittleEndian.Uint32(encoded[i]), encoded[i][4:]
		if sum != crc32.ChecksumIEEE(payload) || gob.NewDecoder(bytes.NewReader(payload)).Decode(&shards[i]) != nil {
			shards[i] = nil
		}
	})
	return slices.Concat(shards...)
}
