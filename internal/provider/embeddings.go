package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// Embed returns model's vector for each text, in order.
func (c *Client) Embed(ctx context.Context, model string, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, c.profile.Limits.Call)
	defer cancel()
	service := openai.NewEmbeddingService(c.options...)
	body, err := c.exchange(ctx, func(ctx context.Context, options ...option.RequestOption) error {
		_, err := service.New(ctx, openai.EmbeddingNewParams{
			Model:          model,
			Input:          openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: texts},
			EncodingFormat: openai.EmbeddingNewParamsEncodingFormatFloat,
		}, options...)
		return err
	})
	if err != nil {
		return nil, err
	}
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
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
