package recent

import "testing"

func TestAWalkForgetsAllButWhatIsInUse(t *testing.T) {
	var cache Cache[int, int]
	built := map[int]int{}
	get := func(key int) {
		if got := cache.Get(key, mostBytes/10, func() int { built[key]++; return -key }); got != -key {
			t.Fatalf("got %d for %d", got, key)
		}
	}
	for key := range 100 {
		get(key)
		get(0)
	}
	if get(1); built[0] != 1 || built[1] != 2 || len(cache.now)+len(cache.before) > 22 {
		t.Errorf("built %v", built)
	}
}
