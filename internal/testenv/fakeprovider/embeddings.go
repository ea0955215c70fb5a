package fakeprovider

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"net/http"
	"sync"
)

const (
	dimensions = 1536 // as text-embedding-3-small has
	windows    = 1 << 14
)

type embeddingsRequest struct {
	Model          string   `json:"model"`
	Input          []string `json:"input"`
	EncodingFormat string   `json:"encoding_format"`
}

func (r embeddingsRequest) check(Script) error {
	if r.Model == "" || len(r.Input) == 0 || len(r.Input) > 2048 || r.EncodingFormat != "base64" {
		return errors.New("a model, 1 to 2048 inputs and the base64 format are required")
	}
	return nil
}

// numbers are float32s, drawn once so that a benchmark times the client and not the stand-in.
var numbers = sync.OnceValue(func() (list []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	for range windows + dimensions {
		list = binary.LittleEndian.AppendUint32(list, math.Float32bits(float32(random.NormFloat64()/40)))
	}
	return list
})

// embeddings gives each text a vector of a real one's size, which means nothing.
func (s *Server) embeddings(w http.ResponseWriter, r *http.Request) {
	request, ok := readStrictly[embeddingsRequest](w, r, s.currentScript())
	if !ok {
		return
	}
	w.Header().Set("Content-Type", "application/json")
	before := `{"data":[`
	for i, text := range request.Input {
		start := int(crc32.ChecksumIEEE([]byte(text))%windows) * 4
		fmt.Fprintf(w, `%s{"index":%d,"embedding":"%s"}`, before, i, base64.StdEncoding.AppendEncode(nil, numbers()[start:][:4*dimensions]))
		before = ","
	}
	fmt.Fprint(w, "]}")
}
