package modeltest_test

import (
	"testing"

	"compendium/contracts"
	"compendium/internal/model/backends"
	"compendium/internal/model/modeltest"
	"compendium/internal/model/profile"
)

// A back end is put through the suite by being registered, so none can be left out.
func TestEveryBackEnd(t *testing.T) {
	env, err := profile.LoadEnvironment(func(string) string { return "" }, "")
	if err != nil {
		t.Fatal(err)
	}
	profiles := map[contracts.API]string{}
	for name := range env.Origins() {
		resolved, err := env.Resolve(name)
		if err != nil {
			t.Fatal(err)
		}
		profiles[resolved.API] = max(name, profiles[resolved.API])
	}
	for _, api := range backends.APIs() {
		if api == contracts.NoAPI {
			continue
		}
		t.Run(string(api), func(t *testing.T) {
			if profiles[api] == "" {
				t.Fatal("no built-in profile uses this back end")
			}
			modeltest.Run(t, profiles[api])
		})
	}
}
