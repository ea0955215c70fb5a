package anthropic

import (
	"encoding/json"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// body returns the turn's next request. If Anthropic paused the turn in a search, this hands back what the model
// has said so far, and tells it to answer once that search has run.
func (t *turn) body(enforceSchema bool) sdk.MessageNewParams {
	var asked []sdk.ContentBlockParamUnion
	for i, image := range t.request.Images {
		asked = append(asked, sdk.NewTextBlock(model.ImageLabel(i)), sdk.NewImageBlockBase64("image/png", image.Base64()))
	}
	body := sdk.MessageNewParams{
		Model: t.profile.ModelFor(t.request.Agent), MaxTokens: min(t.stepTokens, t.outputTokens-t.usage.OutputTokens),
		// One cache mark also has the service cache each search's results, which it reads again for every later search.
		System:   []sdk.TextBlockParam{{Text: t.request.Instructions(), CacheControl: sdk.NewCacheControlEphemeralParam()}},
		Messages: []sdk.MessageParam{sdk.NewUserMessage(append(asked, sdk.NewTextBlock(t.request.Input))...)},
	}
	if len(t.content) > 0 {
		// The SDK's own conversion would not return a paused turn unchanged.
		var said []sdk.ContentBlockParamUnion
		for _, block := range t.content {
			said = append(said, param.Override[sdk.ContentBlockParamUnion](json.RawMessage(block.RawJSON())))
		}
		body.Messages = append(body.Messages, sdk.NewAssistantMessage(said...))
	}
	if enforceSchema {
		// The SDK takes a schema as a map, which would lose the order of its keys.
		format := `{"type":"json_schema","schema":` + string(t.request.Agent.Schema()) + "}"
		body.OutputConfig.Format = param.Override[sdk.JSONOutputFormatParam](json.RawMessage(format))
	}
	// A searching turn may lose its enforcement midway, and its system prompt must not change then.
	if !enforceSchema || t.searches > 0 {
		body.System[0].Text = wire.ShowSchema(t.request)
	}
	if effort := t.profile.ReasoningEffort; effort != "" {
		// The newest models think unasked. Earlier ones must be told to.
		body.OutputConfig.Effort, body.Thinking.OfAdaptive = sdk.OutputConfigEffort(effort), &sdk.ThinkingConfigAdaptiveParam{}
	}
	if t.searches > 0 {
		// Later versions of this tool also run code, which no agent is granted.
		tool := &sdk.WebSearchTool20250305Param{MaxUses: param.NewOpt(t.searches)}
		// The API takes one list or the other, and the SDK would send an empty one.
		if scope := t.request.Scope; len(scope.Domains) > 0 {
			tool.AllowedDomains = scope.Domains
		} else if len(scope.ExcludeDomains) > 0 {
			tool.BlockedDomains = scope.ExcludeDomains
		}
		body.Tools = []sdk.ToolUnionParam{{OfWebSearchTool20250305: tool}}
		if t.requests > 0 {
			body.ToolChoice.OfNone = new(sdk.NewToolChoiceNoneParam())
		}
	}
	return body
}
