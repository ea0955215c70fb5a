// Package planfile is the editable YAML that `plan` writes and `create --plan` reads.
package planfile

import (
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/evidence/grounding"
	"compendium/pricing"
)

// File is a plan and its cost.
type File struct {
	contracts.Plan `yaml:",inline"`
	// Cost is for the reader: running the plan does not use it.
	Cost *Cost `json:"cost,omitempty" yaml:"cost,omitempty"`
}

// Cost is the plan's estimate under one profile.
type Cost struct {
	Profile          string `json:"profile" yaml:"profile"`
	pricing.Estimate `yaml:",inline"`
}

const heading = `# Edit, add, remove or reorder sections as you like; ids are assigned afresh.
# The expected cost is for the plan as it was written. Spending stops at --max-cost.
# The worst case is for a run with no cap, in which every call takes all its attempts at full size.
`

// Encode returns the file's contents. A focus that only repeats its title is left empty, or it would outlast a rewording of the title.
func (f File) Encode() ([]byte, error) {
	f.Sections = slices.Clone(f.Sections)
	for i, section := range f.Sections {
		if strings.EqualFold(section.Focus, section.Title) {
			f.Sections[i].Focus = ""
		}
	}
	content, err := markdown.YAML(f)
	return []byte(heading + content), err
}

// Read loads and checks a plan.
func Read(path string) (contracts.Plan, error) {
	var file File
	content, err := text.ReadFile(path)
	if err == nil {
		err = text.DecodeYAML(path, content, &file)
	}
	if err != nil {
		return file.Plan, err
	}
	return Check(path, file.Plan)
}

// Check confirms that a plan can be followed, and numbers its sections. An error begins with its name.
func Check(name string, plan contracts.Plan) (contracts.Plan, error) {
	if plan.Title == "" {
		plan.Title = plan.Topic
	}
	if err := contracts.Validate(plan.ResearchPlan); err != nil {
		return plan, fmt.Errorf("%s: %w", name, err)
	}
	plan.ResearchPlan = grounding.NumberPlan(plan.ResearchPlan)
	return plan, nil
}
