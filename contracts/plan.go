package contracts

// Plan returns the plan that a compendium's sections follow.
func (c Compendium) Plan() ResearchPlan {
	plan := ResearchPlan{Title: c.Title}
	for _, s := range c.Sections {
		plan.Sections = append(plan.Sections, PlannedSection{ID: s.ID, Title: s.Title, Focus: s.Focus, GuidingQuestions: s.GuidingQuestions})
	}
	return plan
}
