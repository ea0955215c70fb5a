package contracts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/go-playground/validator/v10"
	"github.com/go-playground/validator/v10/non-standard/validators"
)

// Decode reads a model's reply as a T. Its error is written for the model,
// which is shown it on the next attempt.
func Decode[T any](reply string) (T, error) {
	var decoded T
	if err := json.Unmarshal(objectIn(reply), &decoded); err != nil {
		return decoded, fmt.Errorf("the reply is not JSON of the required shape: %w", err)
	}
	tidyStrings(reflect.ValueOf(&decoded).Elem())
	return decoded, Validate(decoded)
}

// checkShape is [Decode], and also refuses a field that T lacks or a missing one at
// the top, which would otherwise pass for an empty list. A field tagged reply:"optional" may be missing.
func checkShape[T any](reply string) error {
	decoder := json.NewDecoder(bytes.NewReader(objectIn(reply)))
	decoder.DisallowUnknownFields()
	var present map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(objectIn(reply), &present), decoder.Decode(new(T))); err != nil {
		return fmt.Errorf("the reply is not a JSON object that fits the task's schema: %s", explainJSON(err, objectIn(reply)))
	}
	var missing []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && present[name] == nil && field.Tag.Get("reply") != "optional" {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the reply lacks %s; give every field of the task's schema, empty if need be", strings.Join(missing, ", "))
	}
	_, err := Decode[T](reply)
	return err
}

// explainJSON says where a reply is wrong, without the names of Go's types.
func explainJSON(err error, object []byte) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.Slice: "an array", reflect.String: "a string", reflect.Int: "a whole number"}[wrong.Type.Kind()]
		return fmt.Sprintf("%s must be %s, but its type is %s", cmp.Or(wrong.Field, "it"), cmp.Or(wanted, "an object"), wrong.Value)
	}
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		const shown = 40
		end := min(int(broken.Offset), len(object))
		return fmt.Sprintf("%v, at the end of %q", err, object[max(0, end-shown):end])
	}
	return strings.TrimPrefix(err.Error(), "json: ")
}

// objectIn finds the JSON object in a reply that has thinking, a fence or a
// remark around it. If there is none, it returns the reply for its error.
func objectIn(reply string) []byte {
	reply = strings.TrimPrefix(reply, "\uFEFF")
	if json.Valid([]byte(reply)) {
		return []byte(reply)
	}
	for _, start := range []string{"</think>", "</thinking>", "</thought>", "```json"} {
		// A mark that follows the start of the object is a part of its text.
		before, after, found := strings.Cut(reply, start)
		if found && (strings.Contains(before, "<th") || !strings.Contains(before, `{"`) && !strings.Contains(before, "{\n")) {
			reply = after
		}
	}
	// Only the first brace is tried: a later one would be a part of a broken object.
	rest := reply[max(strings.IndexByte(reply, '{'), 0):]
	var object json.RawMessage
	if json.NewDecoder(strings.NewReader(rest)).Decode(&object) != nil {
		return []byte(rest)
	}
	return object
}

// Validate checks a struct against its validate tags, naming fields as JSON does.
func Validate[T any](value T) error {
	err := rules().Struct(value)
	failures, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return err
	}
	const mostReported = 5
	var problems []string
	for _, failure := range failures[:min(len(failures), mostReported)] {
		_, field, _ := strings.Cut(failure.Namespace(), ".")
		problems = append(problems, field+" "+explain(failure))
	}
	return errors.New(strings.Join(problems, "; "))
}

func explain(failure validator.FieldError) string {
	unit := ""
	if failure.Kind() == reflect.Slice {
		unit = " items"
	}
	switch failure.Tag() {
	case "notblank", "required":
		return "is missing or empty"
	case "oneof":
		return "must be one of: " + failure.Param()
	case "min":
		return "needs at least " + failure.Param() + unit
	case "max":
		return "allows at most " + failure.Param() + unit
	default:
		return "must be a valid " + failure.Tag()
	}
}

var rules = sync.OnceValue(func() *validator.Validate {
	v := validator.New(validator.WithRequiredStructEnabled())
	v.RegisterTagNameFunc(func(field reflect.StructField) string {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		return name
	})
	if err := v.RegisterValidation("notblank", validators.NotBlank); err != nil {
		panic(err)
	}
	return v
})

// providerCitation matches what hosted search splices into prose: its private-use
// marker, and its "([host](url))" link. Our own citations replace both.
var providerCitation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` ?\x{E200}[^\x{E200}\x{E201}]*\x{E201}| ?\((?:\[[^\]\n]*\]\(https?://(?:[^\s()]|\([^\s()]*\))+\)(?:, )?)+\)`)
})

func tidyStrings(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(strings.TrimSpace(strings.Map(dropInvisible, providerCitation().ReplaceAllString(v.String(), ""))))
	case reflect.Slice:
		for i := range v.Len() {
			tidyStrings(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			tidyStrings(v.Field(i))
		}
	}
}

func dropInvisible(r rune) rune {
	if r >= '\uE200' && r <= '\uE206' || unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}
