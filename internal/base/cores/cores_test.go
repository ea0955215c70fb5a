package cores_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"compendium/internal/base/cores"
)

func TestMapKeepsOrderAndItsLimit(t *testing.T) {
	var running, crowded atomic.Int32
	squares, err := cores.Map(2, []int{1, 2, 3, 4, 5}, func(n int) (int, error) {
		defer running.Add(-1)
		if running.Add(1) > 2 {
			crowded.Add(1)
		}
		return n * n, nil
	})
	if err != nil || !slices.Equal(squares, []int{1, 4, 9, 16, 25}) || crowded.Load() > 0 {
		t.Errorf("squares = %v, %v; over the limit %d times", squares, err, crowded.Load())
	}
}

func TestTryReturnsTheEarliestFailure(t *testing.T) {
	err := cores.Try(4, 1000, func(i int) error {
		if i >= 7 {
			return fmt.Errorf("item %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "item 7" {
		t.Errorf("err = %v", err)
	}
}
