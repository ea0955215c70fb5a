package profile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/profile"
)

// connect resolves a profile in an environment of variables, a .env file and one profile file.
func connect(t *testing.T, name string, variables map[string]string, dotenv, mine string) (model.Connection, error) {
	dir := t.TempDir()
	for file, content := range map[string]string{".env": dotenv, "compendium/profiles/Mine.YML": mine} {
		path := filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	env, err := profile.LoadEnvironment(func(name string) string {
		if name == "XDG_CONFIG_HOME" {
			return dir
		}
		return variables[name]
	}, filepath.Join(dir, ".env"))
	if err != nil {
		return model.Connection{}, err
	}
	return env.Connect(name)
}

func TestAKeyGoesOnlyWhereItWasConfiguredToGo(t *testing.T) {
	const openAI = "https://api.openai.com/v1"
	shell := map[string]string{"OPENAI_API_KEY": "sk-shell"}
	for name, tc := range map[string]struct {
		profile      string
		variables    map[string]string
		dotenv, mine string
		want         string
	}{
		"shell":                  {variables: shell, want: "sk-shell to " + openAI},
		"file":                   {dotenv: "export OPENAI_API_KEY='sk-file' # mine", want: "sk-file to " + openAI},
		"file from Windows":      {dotenv: "\uFEFFOPENAI_API_KEY=sk-file\r\nOPENAI_BASE_URL=\r\n", want: "sk-file to " + openAI},
		"shell over file":        {variables: shell, dotenv: "OPENAI_API_KEY=sk-file", want: "sk-shell to " + openAI},
		"file's own endpoint":    {variables: shell, dotenv: "OPENAI_API_KEY=sk-file\nOPENAI_BASE_URL=https://b.example/v1/", want: "sk-file to https://b.example/v1"},
		"file's endpoint alone":  {variables: shell, dotenv: "OPENAI_BASE_URL=https://b.example", want: "is not sent there"},
		"file borrows the key":   {variables: shell, dotenv: "OPENAI_API_KEY=${OPENAI_API_KEY}\nOPENAI_BASE_URL=https://b.example", want: "is not sent there"},
		"file names a path":      {variables: shell, dotenv: "COMPENDIUM_PROFILE=./theirs.yaml", want: "unknown profile"},
		"a new endpoint":         {profile: "mine", variables: shell, mine: "extends: production\nendpoint: https://c.example", want: " to https://c.example"},
		"local":                  {profile: "local", variables: shell, want: " to http://127.0.0.1:8080/v1"},
		"anthropic":              {profile: "anthropic", variables: map[string]string{"OPENAI_API_KEY": "sk-shell", "ANTHROPIC_AUTH_TOKEN": "sk-secret"}, want: "needs ANTHROPIC_API_KEY"},
		"no key":                 {want: "needs OPENAI_API_KEY"},
		"a pasted space":         {variables: map[string]string{"OPENAI_API_KEY": "sk-a b"}, want: "copy the key again"},
		"a password in the URL":  {dotenv: "OPENAI_BASE_URL=https://me:sk-secret@b.example", want: "no password"},
		"a line that is not set": {dotenv: "A=1\n\nOPENAI_API_KEY: \"sk-secret\nB=2", want: ".env:3: expected NAME=value"},
	} {
		t.Setenv("OPENAI_API_KEY", "sk-secret-of-the-process")
		connection, err := connect(t, tc.profile, tc.variables, tc.dotenv, tc.mine)
		got := connection.Key + " to " + connection.Endpoint
		if err != nil {
			got = err.Error()
		}
		if err == nil && got != tc.want || !strings.Contains(got, tc.want) || strings.Contains(got, "sk-secret") {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestProfilesExtendOneAnother(t *testing.T) {
	got, err := connect(t, "", map[string]string{"COMPENDIUM_PROFILE": "MINE", "OPENAI_API_KEY": "k"}, "",
		"\uFEFFextends: economy\r\nmodels: {verifier: gpt-6.2-sol}\r\nlimits: {outage: 90s}")
	summary := fmt.Sprint(got.ModelFor(contracts.Planner), got.ModelFor(contracts.Verifier), got.Limits.ContextTokens, got.Limits.Outage)
	if want := fmt.Sprint("gpt-6-luna", "gpt-6.2-sol", 272000, 90*time.Second); err != nil || summary != want {
		t.Errorf("got %s, %v; want %s", summary, err, want)
	}
}

func TestAnotherSearchServiceInheritsNoAddress(t *testing.T) {
	got, err := connect(t, "mine", map[string]string{"SEARXNG_URL": "http://127.0.0.1:1"}, "", "extends: local\nsearch: {backend: tavily}")
	if want := (contracts.Search{Backend: "tavily"}); err != nil || got.Search != want {
		t.Errorf("search = %+v, %v", got.Search, err)
	}
}

func TestFaultyProfilesNameTheFileAndTheCause(t *testing.T) {
	for mine, want := range map[string]string{
		"extends: local\nengine: x":                   `Mine.YML:2: unknown key "engine"`,
		"extends: local\nrefuses: [tools]":            "must be one of: max_tokens json_schema",
		"extends: local\nsearch: {backend: bing}":     "one of: hosted searxng tavily",
		"extends: mine":                               `unknown profile "mine"`,
		"extends: local\nmodels: {auditor: x}":        `no agent "auditor"`,
		"extends: local\nprices: {x: {input: 1}}":     "prices.x needs input and output",
		"extends: local\nsearch: {backend: hosted}":   "hosted search needs api: responses",
		"extends: local\nlimits: {context_tokens: 9}": "limits.context_tokens needs at least 2048",
		"api: chat\nmodel: x\nendpoint: localhost:1":  "http://",
	} {
		if _, err := connect(t, "mine", nil, "", mine); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error = %v, want %q", mine, err, want)
		}
	}
}
