// Package cores is the one parallel map.
package cores

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do with 0 to n-1 on every core, starting them in that order, and returns when all are done.
func Each(n int, do func(i int)) {
	_ = Try(0, n, func(i int) error { do(i); return nil })
}

// Try is Each for work that can fail, with at most limit calls at a time; 0 means
// one for each core. It starts no call after a failure, and returns the error of the lowest i.
func Try(limit, n int, do func(i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failedAt = n
		failure  error
	)
	work := func() {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if err := do(i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failedAt {
					failedAt, failure = i, err
				}
				mu.Unlock()
			}
		}
	}
	var workers sync.WaitGroup
	for range min(n, cmp.Or(limit, runtime.GOMAXPROCS(0))) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return failure
}

// Map is Try over items, with the results in the items' order.
func Map[Item, Result any](limit int, items []Item, do func(Item) (Result, error)) ([]Result, error) {
	results := make([]Result, len(items))
	return results, Try(limit, len(items), func(i int) (err error) {
		results[i], err = do(items[i])
		return err
	})
}
