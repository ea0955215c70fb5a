package fakeprovider

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"

	"compendium/internal/base/text"
)

// schemaFormat is a request's structured output setting.
type schemaFormat struct {
	Type   string  `json:"type"`
	Name   string  `json:"name"`
	Strict bool    `json:"strict"`
	Schema *schema `json:"schema"`
}

// schema has the keywords that strict mode is known to allow; any other is an unknown field.
type schema struct {
	Type                 json.RawMessage    `json:"type"`
	Description          string             `json:"description"`
	Properties           map[string]*schema `json:"properties"`
	Required             []string           `json:"required"`
	AdditionalProperties *bool              `json:"additionalProperties"`
	Items                *schema            `json:"items"`
	Enum                 []string           `json:"enum"`
	MinItems             int                `json:"minItems"`
	MaxItems             *int               `json:"maxItems"`
	Minimum              *float64           `json:"minimum"`
	Maximum              *float64           `json:"maximum"`
}

type message struct {
	Type    string `json:"type"`
	Role    string `json:"role"`
	Content prompt `json:"content"`
}

// readStrictly decodes a request and checks it, answering 400 if it is wrong.
func readStrictly[T interface{ check(Script) error }](w http.ResponseWriter, r *http.Request, script Script) (request T, ok bool) {
	err := decodeStrictly(r.Body, &request)
	if err == nil {
		err = request.check(script)
	}
	if err != nil {
		fail(w, Fault{Status: http.StatusBadRequest, Code: "invalid_request", Message: err.Error()})
	}
	return request, err == nil
}

func decodeStrictly[T any](data io.Reader, value *T) error {
	decoder := json.NewDecoder(data)
	decoder.DisallowUnknownFields()
	return decoder.Decode(value)
}

var schemaName = text.Pattern(`^[\w-]{1,64}$`)

func (f schemaFormat) check(script Script) error {
	switch {
	case !f.Strict || f.Schema == nil:
		return errors.New("a strict schema is required")
	case !schemaName().MatchString(f.Name):
		return fmt.Errorf("invalid schema name %q", f.Name)
	case string(f.Schema.Type) != `"object"`:
		return errors.New("the schema's root must be an object")
	}
	return f.Schema.check(1, func(s *schema) bool { return s.MaxItems == nil || !script.refuses("maxItems") })
}

// check holds a schema to strict mode, and to the bounds that one service takes.
func (s *schema) check(depth int, takesBounds func(*schema) bool) error {
	const deepest = 10
	switch {
	case s == nil:
		return nil
	case depth > deepest:
		return errors.New("the schema is nested too deeply")
	case len(s.Type) == 0:
		return errors.New("every schema needs a type")
	case !takesBounds(s):
		return errors.New("maxItems, minItems or a numeric bound is not supported")
	case s.Properties == nil:
		return s.Items.check(depth, takesBounds)
	case s.AdditionalProperties == nil || *s.AdditionalProperties:
		return errors.New("additionalProperties must be false")
	case !slices.Equal(slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(s.Required))):
		return errors.New("every property must be required")
	}
	for name, property := range s.Properties {
		if err := property.check(depth+1, takesBounds); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
