package fakeprovider

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"strings"
)

// prompt is a message's content, which each API takes as a string or as a list of parts.
type prompt struct {
	// Text is the last part that is text. Those before it only number the images.
	Text   string
	Images [][]byte
	// parts has the types of the parts, which differ between the APIs.
	parts []string
}

func (p *prompt) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Text)
	}
	var parts []struct {
		Type, Text, Detail string
		// Address is a string in the Responses API, and an object in chat.
		Address json.RawMessage `json:"image_url"`
		Source  struct{ Data string }
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		if p.parts = append(p.parts, part.Type); !strings.Contains(part.Type, "image") {
			p.Text = cmp.Or(part.Text, p.Text)
			continue
		}
		_, inAddress, _ := strings.Cut(string(part.Address), "data:image/png;base64,")
		inAddress, _, _ = strings.Cut(inAddress, `"`)
		image, _ := base64.StdEncoding.DecodeString(part.Source.Data + inAddress) // what is not base64 is no PNG either
		if _, err := png.Decode(bytes.NewReader(image)); err != nil {
			return fmt.Errorf("could not process image: %w", err)
		}
		p.Images = append(p.Images, image)
	}
	return nil
}

// check holds a user's message to the two types of part that one API has.
func (p prompt) check(script Script, textType, imageType string) error {
	for _, kind := range p.parts {
		if kind != textType && (kind != imageType || script.refuses("images")) {
			return fmt.Errorf("content of type %s is not supported with this model", kind)
		}
	}
	return nil
}
