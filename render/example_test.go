package render_test

import (
	"fmt"
	"log"

	"compendium/render"
)

func ExampleLoad() {
	loaded, err := render.Load("../testdata/formats/okf-1")
	if err != nil {
		log.Fatal(err)
	}
	finding := loaded.Compendium.Sections[0].Findings[0]
	fmt.Println(finding.Title)
	fmt.Println(finding.Quotes[0].Text)
	// Output:
	// Ponds covered about 4 hectares
	// The twelve ponds that we measured cover 4 hectares on average.
}
