package mcpserver

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
	"compendium/search"
	"compendium/search/remote"
)

// paidAsk returns the ask tool of a server whose every answer costs a little over ten cents, and reserves 26.
func paidAsk(t *testing.T, account *pricing.Account, script fakeprovider.Script) (*fakeprovider.Server, func() (search.Answer, error)) {
	own := script.Answer
	script.Answer = func(call fakeprovider.Call, answer *fakeprovider.Answer) {
		if call.Schema == contracts.Checker.SchemaName {
			return
		}
		answer.Text, answer.Usage.OutputTokens = `{"passage_ids":["P1"],"answer":"Two weeks.","searches":[]}`, 10_000
		if own != nil {
			own(call, answer)
		}
	}
	provider, dir := fakeprovider.New(t, script), t.TempDir()
	for name, value := range provider.Env() {
		t.Setenv(name, value)
	}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	must(t, os.WriteFile(filepath.Join(dir, "refunds.md"), []byte("# Refunds\n\nA refund takes two weeks.\n"), 0o666))
	client, err := remote.Connect(remote.Config{Profile: "production", Account: account})
	must(t, err)
	index := search.Open(dir)
	t.Cleanup(index.Close)
	return provider, func() (search.Answer, error) {
		return tools{index, search.AskOptions{Model: client}}.ask(t.Context(), askInput{Question: "How long does a refund take?"})
	}
}

func TestManyQuestionsAtOnceStopAtTheCapAndStillGetPassages(t *testing.T) {
	provider, ask := paidAsk(t, &pricing.Account{Cap: pricing.Dollars(0.6)}, fakeprovider.Script{})
	var asking sync.WaitGroup
	for range 10 {
		asking.Go(func() {
			answer, err := ask()
			if capped := strings.Contains(strings.Join(answer.Notes, ""), "cap is spent"); err != nil || len(answer.Citations) == 0 || capped == (answer.Text != "") {
				t.Errorf("%+v, %v", answer, err)
			}
		})
	}
	asking.Wait()
	if calls := len(provider.Billed("bundle_answer")); calls < 2 || calls > 4 {
		t.Errorf("%d calls were billed", calls)
	}
}

func TestQuestionsAndResearchShareOneCap(t *testing.T) {
	account := &pricing.Account{Cap: pricing.Dollars(1)}
	provider, ask := paidAsk(t, account, fakeprovider.Script{})
	_, err := ask()
	must(t, err)
	share, settle, err := account.Lend()
	if must(t, err); share.Allows(decimal.NewFromFloat(0.9)) || !share.Allows(decimal.NewFromFloat(0.85)) {
		t.Errorf("the run was lent %s", share)
	}
	if _, _, err := account.Lend(); err == nil {
		t.Error("a second run was lent the same money")
	}
	if answer, err := ask(); err != nil || answer.Text != "" || len(provider.Billed("bundle_answer")) != 1 {
		t.Errorf("while the run has the cap: %+v, %v", answer, err)
	}
	settle(decimal.NewFromFloat(0.5))
	if answer, err := ask(); err != nil || answer.Text == "" {
		t.Errorf("after the run: %+v, %v", answer, err)
	}
}

func TestOnlyAFailureThatMayBeBilledKeepsItsReservation(t *testing.T) {
	for status, want := range map[int]string{0: "cap is spent", http.StatusBadRequest: ""} {
		_, ask := paidAsk(t, &pricing.Account{Cap: pricing.Dollars(0.4)}, fakeprovider.Script{Answer: func(call fakeprovider.Call, answer *fakeprovider.Answer) {
			if call.Try == 1 {
				answer.Fault = &fakeprovider.Fault{Status: status}
			}
		}})
		if _, err := ask(); err == nil {
			t.Errorf("%d: no error", status)
		}
		answer, err := ask()
		if notes := strings.Join(answer.Notes, ""); err != nil || !strings.Contains(notes, want) || (want == "") != (answer.Text != "") {
			t.Errorf("%d: %+v, %v", status, answer, err)
		}
	}
}

func TestARateLimitOnAPollDoesNotBuyTheAnswerAgain(t *testing.T) {
	polls := 0
	provider, ask := paidAsk(t, new(pricing.Account), fakeprovider.Script{Poll: func(fakeprovider.Call) *fakeprovider.Fault {
		if polls++; polls == 1 {
			return &fakeprovider.Fault{Status: http.StatusTooManyRequests, Code: "rate_limit_exceeded"}
		}
		return nil
	}})
	if answer, err := ask(); err != nil || answer.Text == "" || len(provider.Billed("bundle_answer")) != 1 {
		t.Errorf("%d calls were billed: %+v, %v", len(provider.Billed("bundle_answer")), answer, err)
	}
}
