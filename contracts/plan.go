package contracts

// Plan returns the plan that a compendium's sections follow.
func (c Compendium) Plan() ResearchPlan {
	plan := ResearchPlan{Title: c.Title}
	for _, s := range c.Sections {
		plan.Sections = append(plan.Sections, PlannedSection{ID: s.ID, Title: s.Title, Focus: s.Focus, GuidingQuestions: s.GuidingQuestions})
	}
	return plan
}

// Plan is a research plan together with what it was planned for.
type Plan struct {
	Topic        string `json:"topic" yaml:"topic"`
	Language     string `json:"language,omitempty" yaml:"language,omitempty"`
	Depth        Depth  `json:"depth,omitempty" yaml:"depth,omitempty"`
	Scope        Scope  `json:"scope,omitzero" yaml:"scope,omitempty"`
	ResearchPlan `yaml:",inline"`
}
