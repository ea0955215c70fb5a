package contracts

import (
	"embed"
	"encoding/json"
	"slices"
	"sync"
)

// Agent is everything that defines one kind of model call.
type Agent struct {
	// Name is the agent's key under "models" in a profile.
	Name       string
	SchemaName string
	// Instructions are fixed. Topics and source text travel apart from them, as data.
	Instructions string
	// Search grants web search. Any other hosted tool is never granted.
	Search bool
	// MaxOutputTokens is the length of its longest reply, reasoning aside.
	MaxOutputTokens int
	// Schema returns the strict JSON Schema of the agent's reply.
	Schema func() json.RawMessage

	// schemaWith also has the fields that need one of some abilities, and abilities are those that the agent has.
	schemaWith func(abilities ...string) json.RawMessage
	abilities  []string
	checkShape func(reply string) error
}

// NewAgent defines an agent without a search grant that replies with a Reply.
func NewAgent[Reply any](name, schemaName, instructions string, maxOutputTokens int) Agent {
	return Agent{
		Name:            name,
		SchemaName:      schemaName,
		Instructions:    instructions + "\n" + instruction("common"),
		MaxOutputTokens: maxOutputTokens,
		Schema:          sync.OnceValue(func() json.RawMessage { return strictSchema[Reply]() }),
		schemaWith:      strictSchema[Reply],
		checkShape:      checkShape[Reply],
	}
}

// Attempts is how many billable requests one invocation may make.
func (a Agent) Attempts() int {
	if a.Search {
		return 2
	}
	return 3
}

// WithSearch returns the agent with its search grant set.
func (a Agent) WithSearch(granted bool) Agent {
	a.Search = granted
	return a
}

// WithTables returns the agent with word of how to query tables and, if it may ask for one, how to order a review.
func (a Agent) WithTables(mayReview bool) Agent {
	if a.Instructions += "\n" + instruction("tables"); mayReview {
		return a.with("columns")
	}
	return a
}

// WithLooks returns the agent with word of how to ask for pages as pictures, and to cite them.
func (a Agent) WithLooks() Agent { return a.with("looks") }

// WithPictures returns a judge with word of how to judge by a picture.
func (a Agent) WithPictures() Agent { return a.with("pictures") }

// with adds the instructions of an ability, and the fields of a reply that need it.
func (a Agent) with(ability string) Agent {
	a.Instructions, a.abilities = a.Instructions+"\n"+instruction(ability), append(slices.Clip(a.abilities), ability)
	a.Schema = sync.OnceValue(func() json.RawMessage { return a.schemaWith(a.abilities...) })
	return a
}

// The research agents. A run can withdraw a search grant, never add one.
var (
	Planner     = NewAgent[ResearchPlan]("planner", "research_plan", instruction("planner"), 6_000)
	Manager     = NewAgent[ResearchAgenda]("manager", "research_agenda", instruction("manager"), 8_000).WithSearch(true)
	Researcher  = NewAgent[SectionBrief]("researcher", "section_brief", instruction("researcher")+instruction("findings"), 16_000).WithSearch(true)
	Targeted    = NewAgent[TargetedBrief]("targeted", "targeted_brief", instruction("targeted")+instruction("findings"), 16_000).WithSearch(true)
	Verifier    = NewAgent[VerificationReport]("verifier", "verification_report", instruction("verifier"), 12_000)
	Repairer    = NewAgent[SectionRepair]("repairer", "section_repair", instruction("repairer"), 8_000)
	Critic      = NewAgent[ResearchGaps]("critic", "research_gaps", instruction("critic"), 4_000)
	Writer      = NewAgent[SectionText]("writer", "section_text", instruction("writer")+instruction("sentences"), 8_000)
	Synthesizer = NewAgent[Synthesis]("synthesizer", "synthesis", instruction("synthesizer")+instruction("sentences"), 10_000)
	Checker     = NewAgent[TextCheck]("checker", "text_check", instruction("checker"), 8_000)
)

// ResearchAgents returns the agents of a research run, in stage order.
func ResearchAgents() []Agent {
	return []Agent{Planner, Manager, Researcher, Targeted, Verifier, Repairer, Critic, Writer, Synthesizer, Checker}
}

// Agents returns the agents of every task.
func Agents() []Agent {
	return append(ResearchAgents(), DraftChecker, Answerer, Designer, Reviewer, Compiler)
}

// CheckShape says what is wrong with a reply to the named agent's task, for a
// writer that nothing held to the schema.
func CheckShape(agent, reply string) error {
	for _, known := range slices.Backward(Agents()) { // of two with one name, the later takes the other's replies too
		if known.Name == agent {
			return known.checkShape(reply)
		}
	}
	return nil
}

//go:embed instructions/*.md
var instructions embed.FS

func instruction(name string) string {
	data, err := instructions.ReadFile("instructions/" + name + ".md")
	if err != nil {
		panic(err) // the names are constants of this package
	}
	return string(data)
}
