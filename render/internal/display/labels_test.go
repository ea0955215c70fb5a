package display

import (
	"reflect"
	"strings"
	"testing"
)

func TestEveryLanguageHasEveryLabel(t *testing.T) {
	for tag := range strings.FieldsSeq("en de fr es it pt nl pl ru uk el tr ja zh ko ar he hi") {
		labels := LabelsFor(tag)
		for field, value := range reflect.ValueOf(*labels).Fields() {
			if value.String() == "" {
				t.Errorf("%s lacks %s", tag, field.Name)
			}
		}
		if strings.Count(labels.Page, "%d") != 1 || len(labels.States) != 6 || tag != "en" && labels.Report == LabelsFor("en").Report {
			t.Errorf("%s has page %q and report %q", tag, labels.Page, labels.Report)
		}
	}
}
