package vectordb

import (
	"encoding/binary"
	"math"
)

// A sketch keeps two bits of each dimension of a vector, a sixteenth of its size.
// That is enough to tell which few hundred vectors are worth comparing exactly.
//
// Embeddings share a large common part, so what is sketched is a unit vector's
// difference from the mean, and its likeness to the mean is kept exactly. A record is
//
//	the row's id (8 bytes), likeness to the mean (4), scale (4), four dimensions to a byte
const recordHead = 16

// levelOf and levels are the best four steps for a normal distribution (Lloyd and Max).
func levelOf(deviations float32) byte {
	const edge = 0.9816
	switch {
	case deviations < -edge:
		return 0
	case deviations < 0:
		return 1
	case deviations < edge:
		return 2
	}
	return 3
}

var levels = [4]float32{-1.510, -0.4528, 0.4528, 1.510}

// spread is the mean and the standard deviation of each dimension of some unit vectors.
type spread struct{ Mean, Deviation []float32 }

func spreadOf(sample [][]float32) spread {
	s := spread{make([]float32, len(sample[0])), make([]float32, len(sample[0]))}
	for d := range s.Mean {
		var sum, squares float64
		for _, vector := range sample {
			sum, squares = sum+float64(vector[d]), squares+float64(vector[d]*vector[d])
		}
		mean := sum / float64(len(sample))
		s.Mean[d], s.Deviation[d] = float32(mean), float32(math.Sqrt(max(squares/float64(len(sample))-mean*mean, 1e-12)))
	}
	return s
}

func (s spread) recordBytes() int { return recordHead + (len(s.Mean)+3)/4 }

func (s spread) appendRecord(data []byte, row int64, unit []float32) []byte {
	data = append(data, make([]byte, s.recordBytes())...)
	record := data[len(data)-s.recordBytes():]
	var likeness, length, sketched float32
	for d, value := range unit {
		rest := value - s.Mean[d]
		level := levelOf(rest / s.Deviation[d])
		record[recordHead+d/4] |= level << (d % 4 * 2)
		likeness, length, sketched = likeness+value*s.Mean[d], length+rest*rest, sketched+rest*levels[level]*s.Deviation[d]
	}
	// The scale makes the estimate exact for a query that is the vector itself.
	binary.LittleEndian.PutUint64(record, uint64(row))
	binary.LittleEndian.PutUint32(record[8:], math.Float32bits(likeness))
	binary.LittleEndian.PutUint32(record[12:], math.Float32bits(length/max(sketched, 1e-12)))
	return data
}

// estimator holds, for each byte of a record, what each of its values adds to one query's similarity.
type estimator [][256]float32

func (s spread) estimator(unit []float32) estimator {
	e := make(estimator, s.recordBytes()-recordHead)
	for d, value := range unit {
		weight := (value - s.Mean[d]) * s.Deviation[d]
		for b := range 256 {
			e[d/4][b] += weight * levels[b>>(d%4*2)&3]
		}
	}
	return e
}

// estimate is a row's similarity to a query, give or take, less an amount that is the same for every row.
type estimate struct {
	row        int64
	similarity float32
}

// appendEstimates goes through the records a few bytes of each at a time, so that
// the tables for those bytes stay in the processor's nearest cache.
func (e estimator) appendEstimates(estimates []estimate, records []byte) []estimate {
	const stride = 16
	size := recordHead + len(e)
	sums := make([]float32, len(records)/size)
	from := 0
	for ; from+stride <= len(e); from += stride {
		t := (*[stride][256]float32)(e[from:])
		for i := range sums {
			c := (*[stride]byte)(records[i*size+recordHead+from:])
			sums[i] += (t[0][c[0]] + t[1][c[1]] + t[2][c[2]] + t[3][c[3]]) + (t[4][c[4]] + t[5][c[5]] + t[6][c[6]] + t[7][c[7]]) +
				((t[8][c[8]] + t[9][c[9]] + t[10][c[10]] + t[11][c[11]]) + (t[12][c[12]] + t[13][c[13]] + t[14][c[14]] + t[15][c[15]]))
		}
	}
	for i, sum := range sums {
		record := records[i*size:]
		for b := from; b < len(e); b++ {
			sum += e[b][record[recordHead+b]]
		}
		likeness, scale := floatAt(record[8:]), floatAt(record[12:])
		estimates = append(estimates, estimate{int64(binary.LittleEndian.Uint64(record)), likeness + scale*sum})
	}
	return estimates
}

func floatAt(data []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data)) }

// normalize scales a vector to length 1 in place, unless it is all zero.
func normalize(vector []float32) []float32 {
	var squares float64
	for _, value := range vector {
		squares += float64(value) * float64(value)
	}
	if squares > 0 {
		scale := float32(1 / math.Sqrt(squares))
		for i := range vector {
			vector[i] *= scale
		}
	}
	return vector
}
