// Package planfile is the editable YAML that `plan` writes and `create --plan` reads.
package planfile

import (
	"bytes"
	"fmt"

	"gopkg.in/yaml.v3"

	"compendium/contracts"
	"compendium/internal/grounding"
	"compendium/internal/text"
	"compendium/pricing"
)

// File is a plan and what it was planned for.
type File struct {
	Topic                  string          `json:"topic" yaml:"topic"`
	Language               string          `json:"language,omitempty" yaml:"language,omitempty"`
	Depth                  contracts.Depth `json:"depth,omitempty" yaml:"depth,omitempty"`
	Scope                  contracts.Scope `json:"scope,omitzero" yaml:"scope,omitempty"`
	contracts.ResearchPlan `yaml:",inline"`
	// Cost is for the reader: running the plan does not use it.
	Cost *Cost `json:"cost,omitempty" yaml:"cost,omitempty"`
}

// Cost is the plan's estimate under one profile.
type Cost struct {
	Profile          string `json:"profile" yaml:"profile"`
	pricing.Estimate `yaml:",inline"`
}

const heading = `# Edit, add, remove or reorder sections as you like; ids are assigned afresh.
# The cost is an estimate for the plan as it was written. --max-cost is the limit.
`

// Encode returns the file's contents.
func (f File) Encode() ([]byte, error) {
	out := bytes.NewBufferString(heading)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := encoder.Encode(f)
	return out.Bytes(), err
}

// Read loads and checks a plan.
func Read(path string) (File, error) {
	var file File
	content, err := text.ReadFile(path)
	if err != nil {
		return file, err
	}
	if err := text.DecodeYAML(path, content, &file); err != nil {
		return file, err
	}
	if file.Title == "" {
		file.Title = file.Topic
	}
	if err := contracts.Validate(file.ResearchPlan); err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	file.ResearchPlan = grounding.NumberPlan(file.ResearchPlan)
	return file, nil
}
