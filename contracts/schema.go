package contracts

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// strictSchema is T's JSON Schema in the form that strict structured output
// accepts, with properties in field order: models write keys in that order.
// A field tagged needs:"X" is left out unless X is among the abilities, since a small context has no room to spare.
func strictSchema[T any](abilities ...string) json.RawMessage {
	schema, err := schemaFor[T](abilities...)
	if err != nil {
		panic(err) // T is one of our own structs
	}
	data, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	return data
}

func schemaFor[T any](abilities ...string) (*jsonschema.Schema, error) {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		return nil, fmt.Errorf("schema of %s: %w", reflect.TypeFor[T](), err)
	}
	tighten(schema, reflect.TypeFor[T](), "", abilities)
	return schema, nil
}

// tighten carries a field's validate rules into its schema, so that a model is
// held to them while it writes and not only afterwards.
func tighten(schema *jsonschema.Schema, t reflect.Type, rules string, abilities []string) {
	own, inner, _ := strings.Cut(rules, "dive")
	switch t.Kind() {
	case reflect.Slice:
		schema.Type, schema.Types = "array", nil
		schema.MinItems = intRule(own, "min")
		// Several services refuse maxItems, so the bound is said in words.
		if most := rule(own, "max"); most != "" {
			schema.Description = strings.TrimPrefix(schema.Description+"; at most "+most, "; ")
		}
		tighten(schema.Items, t.Elem(), inner, abilities)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if need := field.Tag.Get("needs"); need != "" && !slices.Contains(abilities, need) {
				schema.PropertyOrder = slices.DeleteFunc(schema.PropertyOrder, func(other string) bool { return other == name })
				delete(schema.Properties, name)
			} else if property := schema.Properties[name]; property != nil {
				tighten(property, field.Type, field.Tag.Get("validate"), abilities)
			}
		}
		schema.Required = slices.Clone(schema.PropertyOrder)
	case reflect.String:
		for value := range strings.FieldsSeq(rule(own, "oneof")) {
			schema.Enum = append(schema.Enum, value)
		}
	}
}

func rule(rules, name string) string {
	for r := range strings.SplitSeq(rules, ",") {
		if value, ok := strings.CutPrefix(r, name+"="); ok {
			return value
		}
	}
	return ""
}

func intRule(rules, name string) *int {
	n, err := strconv.Atoi(rule(rules, name))
	if err != nil {
		return nil
	}
	return &n
}
