package model_test

import (
	"testing"
	"time"

	"compendium/internal/model"
)

func TestPollingIsPromptAtFirstAndSparingLater(t *testing.T) {
	for lasts, most := range map[time.Duration]int{time.Second: 6, 10 * time.Second: 24, 10 * time.Minute: 100} {
		polls, elapsed := 0, time.Duration(0)
		for ; elapsed < lasts; polls++ {
			elapsed += model.PollInterval(elapsed)
		}
		if late := elapsed - lasts; polls > most || late > max(lasts/10, time.Second/2) {
			t.Errorf("a call of %s is polled %d times, and noticed %s late", lasts, polls, late)
		}
	}
}
