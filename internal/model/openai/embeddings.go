package openai

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"compendium/contracts"
)

type embeddingsRequest struct {
	Model          string   `json:"model"`
	Input          []string `json:"input"`
	EncodingFormat string   `json:"encoding_format"`
}

// Embed returns model's vector for each text, in order.
func (c client) Embed(ctx context.Context, model string, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, c.profile.Limits.Call)
	defer cancel()
	// Base64 is read several times as fast, but not every other server offers it.
	format := "float"
	if c.profile.API == contracts.ResponsesAPI {
		format = "base64"
	}
	body, err := post(ctx, c.endpoint, "/embeddings", embeddingsRequest{Model: model, Input: texts, EncodingFormat: format})
	if err != nil {
		return nil, err
	}
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding embedding `json:"embedding"`
		} `json:"data"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, fmt.Errorf("the reply is not a list of embeddings: %w", err)
	}
	if len(reply.Data) != len(texts) {
		return nil, fmt.Errorf("asked for %d embeddings and got %d", len(texts), len(reply.Data))
	}
	vectors := make([][]float32, len(texts))
	for _, item := range reply.Data {
		if item.Index < 0 || item.Index >= len(texts) || vectors[item.Index] != nil {
			return nil, errors.New("the embeddings in the reply are not numbered once each")
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}

// embedding comes as a list of numbers, or as little-endian float32s in base64.
type embedding []float32

func (e *embedding) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]float32)(e))
	}
	var raw []byte
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	*e = make(embedding, len(raw)/4)
	n, err := binary.Decode(raw, binary.LittleEndian, []float32(*e))
	if err != nil || n != len(raw) || slices.ContainsFunc(*e, isNotFinite) {
		return errors.New("one is not a list of finite float32s")
	}
	return nil
}

func isNotFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
