// Package browser drives Chromium for tests, and skips them where there is none.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"compendium/internal/testenv"
)

// Tab is a browser's one tab. A step that fails ends its test.
type Tab struct {
	*testing.T
	Ctx context.Context
}

// Start runs a browser that can reach only files and this machine.
func Start(t *testing.T) Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return Tab{t, ctx}
}

// Do takes some steps.
func (b Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.Ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// Open loads an address in a window of some width.
func (b Tab) Open(address string, width int64) {
	b.Helper()
	b.Do(chromedp.EmulateViewport(width, 800), chromedp.Navigate(address))
}

// Download clicks a link, and returns the name and the content of the file that the browser saves.
func (b Tab) Download(selector string) (name string, content []byte) {
	b.Helper()
	dir := b.TempDir()
	b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir})
		return err
	}), chromedp.Click(chromedp.CSS(selector)))
	testenv.WaitFor(b, "the download", func() bool {
		if entries, _ := os.ReadDir(dir); len(entries) == 1 && entries[0].Name()[0] != '.' && filepath.Ext(entries[0].Name()) != ".crdownload" {
			name = entries[0].Name()
			content, _ = os.ReadFile(filepath.Join(dir, name))
		}
		return len(content) > 0
	})
	return name, content
}

// Expect waits for a JavaScript expression to hold. In it, text(selector) is what the reader sees there.
func (b Tab) Expect(condition string) {
	b.Helper()
	script := fmt.Sprintf(`{ const text = (s) => { const e = document.querySelector(s); return e?.checkVisibility() ? e.innerText : "" }; Boolean(%s) }`, condition)
	for deadline := time.Now().Add(40 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		holds, err := chromedp.Run(b.Ctx, chromedp.Evaluate[bool](script))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			shown, _ := chromedp.Run(b.Ctx, chromedp.Evaluate[string](`document.body.innerText`))
			b.Fatalf("never true: %s (%v)\n%.2000s", condition, err, shown)
		}
	}
}
