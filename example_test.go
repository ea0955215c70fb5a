package compendium_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"compendium"
	"compendium/pricing"
)

// The offline profile needs no key and no network.
func ExampleCreate() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	result, err := compendium.Create(context.Background(), "Restore drills", compendium.Config{
		Profile: "offline",
		Sources: []string{"testdata/handbook"},
		Output:  filepath.Join(dir, "drills"),
		Formats: []string{"okf", "html"},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	quote := result.Compendium.Sections[0].Findings[0].Quotes[0]
	fmt.Println(filepath.Base(result.Paths[0]))
	fmt.Println(quote.Text)
	fmt.Println(result.Compendium.Sources[0].URL, "under", quote.Heading)
	// Output:
	// drills.okf
	// A restore drill is run on the first working day of each month. The drill restores a database chosen at random and compares its row counts with the original.
	// handbook/restores.md under Restore drills
}

// A run that stops has saved its work. Here it stops at once, because its cap is
// too low for the first call, and stays stopped when it is recovered unchanged.
func ExampleRecover() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	settings := map[string]string{"OPENAI_API_KEY": "sk-example", "OPENAI_BASE_URL": "http://127.0.0.1:9/v1"}
	runtime := compendium.Runtime{MaxCost: pricing.Dollars(0.01), Getenv: func(name string) string { return settings[name] }}

	ctx := context.Background()
	result, err := compendium.Create(ctx, "Battery recycling", compendium.Config{Output: filepath.Join(dir, "report"), Runtime: runtime})
	if errors.As(err, new(*compendium.StoppedError)) {
		result, err = compendium.Recover(ctx, result.Sidecar, compendium.Recovery{Runtime: runtime})
	}
	if stopped, ok := errors.AsType[*compendium.StoppedError](err); ok {
		fmt.Println(stopped.Stops[0].Reason, "after", result.Cost.Calls, "calls")
	}
	// Output: cap_reached after 0 calls
}
