package model

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
)

// Image is a PNG file. A request's input refers to each of its images by number, from 1.
type Image []byte

// ImageLabel is the text that goes before the image at an index, so that the model knows its number.
func ImageLabel(index int) string { return fmt.Sprintf("Image %d:", index+1) }

// Tokens estimates the image's size as input. Models read a token for each square of 28 pixels, or of more.
func (i Image) Tokens() int {
	const patch = 28
	size, _ := png.DecodeConfig(bytes.NewReader(i)) // a service refuses what is no PNG, and bills nothing
	return (size.Width/patch + 1) * (size.Height/patch + 1)
}

// Base64 is the image as the services take it.
func (i Image) Base64() string { return base64.StdEncoding.EncodeToString(i) }

// DataURL is the image as an address.
func (i Image) DataURL() string { return "data:image/png;base64," + i.Base64() }
