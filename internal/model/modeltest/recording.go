package modeltest

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/testenv"
)

// Recordings returns a handler for each real exchange in a folder of the test data, by name.
func Recordings(t *testing.T, folder string) map[string]http.HandlerFunc {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(testenv.Data(t, "recordings/"+folder), "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings in %s: %v", folder, err)
	}
	handlers := map[string]http.HandlerFunc{}
	for _, file := range files {
		var recording struct {
			Response struct {
				Status  int
				Headers map[string]string
				Body    json.RawMessage
			}
		}
		data, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(data, &recording)
		}
		if err != nil {
			t.Fatal(err)
		}
		body := string(recording.Response.Body)
		_ = json.Unmarshal(recording.Response.Body, &body) // only a stream is saved as a string
		var header []string
		for name, value := range recording.Response.Headers {
			header = append(header, name, value)
		}
		handlers[strings.TrimSuffix(filepath.Base(file), ".json")] = Respond(recording.Response.Status, body, header...)
	}
	return handlers
}
