package webui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/library"
	"compendium/pricing"
	"compendium/search"
)

// jobIn returns the job that a form names: ask, check or review. Any other name means research for a report.
func jobIn(name string) contracts.Task {
	if task := contracts.Task(name); task.IsBrief() || task == contracts.TaskReview {
		return task
	}
	return contracts.TaskResearch
}

// question is the fields of the home page's form, as they were typed.
type question struct {
	Job contracts.Task
	// Text is a draft that was pasted, and Follow the name of the report that the topic follows up.
	Topic, Text, Follow string
	// Bundles are the folder's reports and wikis.
	Web, Scholar, Documents, Bundles bool
	Sources                          []string
	Depth                            contracts.Depth
	Profile, Cap                     string

	Language, Since, Domains, Excluded string
}

type questionForm struct {
	question
	Problem string
	Models  models
	Picker  picker
}

func readQuestion(r *http.Request) question {
	form := r.PostForm
	return question{
		Job: jobIn(form.Get("job")), Text: form.Get("text"), Follow: form.Get("follow"), Bundles: form.Has("bundles"),
		Topic: form.Get("topic"), Web: form.Has("web"), Scholar: form.Has("scholar"), Documents: form.Has("documents"), Sources: pickedIn(r),
		Depth: contracts.Depth(form.Get("depth")), Profile: form.Get("profile"), Cap: form.Get("cap"),
		Language: strings.TrimSpace(form.Get("language")), Since: strings.TrimSpace(form.Get("since")), Domains: form.Get("domains"), Excluded: form.Get("excluded"),
	}
}

// questionOf is the form that would start a run like this one.
func questionOf(run compendium.Listing, limit pricing.Cap) question {
	request := run.Request
	return question{
		Job: jobIn(string(request.Task)), Topic: request.Topic, Web: request.Web(), Scholar: request.Scope.Scholar, Documents: len(request.Sources) > 0, Sources: request.Sources,
		Depth: request.Depth, Profile: run.Profile, Cap: limit.String(), Language: request.Language, Since: request.Scope.Since,
		Domains: strings.Join(request.Scope.Domains, ", "), Excluded: strings.Join(request.Scope.ExcludeDomains, ", "),
	}
}

// questionForm returns the form as it was sent or, on a first visit, with defaults that work on this machine.
func (s *Server) questionForm(asked question, found contents, problem error) questionForm {
	form := questionForm{question: asked, Picker: s.picker(found, asked.Sources)}
	fallback := contracts.AgentAPI
	if len(form.Picker.Offered) > 0 && asked.Job != contracts.TaskReview {
		fallback = contracts.NoAPI
	}
	if form.Models = s.models(asked.Profile, fallback); asked.Job == contracts.TaskReview {
		form.Models.keep(model.Reads)
	}
	if asked.Profile == "" {
		// Neither a draft nor a question that may be about the user's documents goes to a search service unasked.
		form.Documents = len(form.Picker.Offered) > 0 || !form.Models.Chosen.Searches || asked.Job == contracts.TaskCheck
		form.Web = !form.Documents
		form.Picker.pickUsual(len(s.folder.sources))
	}
	form.Depth, form.Cap = cmp.Or(form.Depth, contracts.Standard), cmp.Or(form.Cap, pricing.DefaultCap.String())
	if problem != nil {
		form.Problem = problem.Error()
	}
	return form
}

// config is what every run of this server starts from.
func (s *Server) config(profile, limit string, sources []string) (config compendium.Config, err error) {
	config.Profile, config.AllowHosts = profile, s.options.AllowHosts
	if library.Is(s.folder.dir) {
		config.Library = s.folder.dir
	}
	if config.Runtime, err = s.runtime(limit); err == nil {
		config.Sources, err = s.folder.checkSources(sources)
	}
	return config, err
}

func (s *Server) runtime(limit string) (runtime compendium.Runtime, err error) {
	if runtime.EnvFile = s.options.EnvFile; strings.TrimSpace(limit) != "" {
		err = runtime.MaxCost.UnmarshalText([]byte(limit))
	}
	return runtime, err
}

func (s *Server) configFor(q question) (compendium.Config, error) {
	switch {
	case !q.Documents && !q.Web && !q.Scholar && !q.Bundles && q.Follow == "" && q.Job != contracts.TaskCheck:
		return compendium.Config{}, errors.New("choose where to look: the web, the literature or your documents")
	case !q.Documents:
		q.Sources = nil
	case len(q.Sources) == 0:
		return compendium.Config{}, errors.New("choose which of your documents to read")
	}
	domains := func(typed string) []string { return strings.Fields(strings.ReplaceAll(typed, ",", " ")) }
	config, err := s.config(q.Profile, q.Cap, q.Sources)
	config.Web, config.Scholar, config.Depth, config.Language = q.Web, q.Scholar, q.Depth, q.Language
	config.Since, config.Domains, config.ExcludeDomains = q.Since, domains(q.Domains), domains(q.Excluded)
	if q.Follow != "" && err == nil {
		if config.Follow, err = s.folder.locate(q.Follow); err == nil && !s.folder.holds(library.EvidenceDir(config.Follow)) {
			err = errors.New("the saved sources of that report are outside this folder")
		}
	}
	return config, err
}

func (s *Server) askBundles(ctx context.Context, topic string, config compendium.Config) (result *compendium.Result, err error) {
	if c := s.catalog(); c.Index != nil {
		result, _, err = compendium.AskBundle(ctx, c.Index, topic, search.AskOptions{}, config)
	}
	if result == nil && err == nil {
		err = errors.New("this folder has no report or wiki page to answer from")
	}
	return result, err
}

// draftIn returns a form's file or else its text, which is named after its first words. The name is only a title, and tells the format.
func draftIn(r *http.Request, pasted string) (name string, draft []byte, err error) {
	opening, _, _ := strings.Cut(strings.TrimSpace(pasted), "\n")
	file, header, absent := r.FormFile("draft")
	switch {
	case (opening == "") == (absent != nil):
		return "", nil, errors.New("paste a text, or choose a file, but not both")
	case absent != nil:
		words := strings.FieldsFunc(opening, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
		return fmt.Sprintf("%.60s.md", strings.Join(words[:min(len(words), mostWords)], " ")), []byte(pasted), nil
	}
	draft, err = io.ReadAll(file)
	r.PostForm.Set("draft", header.Filename+disk.Digest(draft))                      // another file is another ticket
	return text.OneLine(strings.ReplaceAll(header.Filename, "%22", `"`)), draft, err // as a browser sends a quotation mark
}

// ask starts the job of a form. A report begins with its plan and a review with its columns, unless that is skipped.
func (s *Server) ask(w http.ResponseWriter, r *http.Request) error {
	asked := readQuestion(r)
	config, err := s.configFor(asked)
	topic, suffix, begin := asked.Topic, "", compendium.Create
	switch isDirect := r.PostForm.Has("direct"); {
	case asked.Job == contracts.TaskCheck:
		name, draft, unread := draftIn(r, asked.Text)
		topic, config.KeepDraft, err = "Check of "+name, true, cmp.Or(err, unread)
		begin = func(ctx context.Context, _ string, config compendium.Config) (*compendium.Result, error) {
			return compendium.CheckDraft(ctx, name, draft, config)
		}
	case asked.Job == contracts.TaskReview:
		begin = func(ctx context.Context, topic string, config compendium.Config) (*compendium.Result, error) {
			return compendium.Review(ctx, topic, compendium.ReviewConfig{Config: config, Propose: !isDirect})
		}
	case asked.Job == contracts.TaskAsk && asked.Bundles:
		begin = s.askBundles
	case asked.Job == contracts.TaskAsk:
		begin = compendium.Ask
	case !isDirect:
		suffix, begin = planSuffix, compendium.Plan
	}
	if err != nil {
		return s.showHome(w, r, asked, err)
	}
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	if begun := s.jobs.begunBy(r); begun != nil {
		return s.sendTo(w, r, "run", begun.name)
	}
	name := s.folder.freeName(shortSlug(topic), s.jobs.isTaken) + suffix
	config.Output = s.output(name)
	s.jobs.start(r, &job{name: name, topic: topic, back: func(w http.ResponseWriter, r *http.Request, ended outcome) error {
		return s.showHome(w, r, asked, ended.err)
	}}, config, begin)
	return s.sendTo(w, r, "run", name)
}

// mostWords is how much of a question or a draft goes into a name.
const mostWords = 8

// shortSlug names a run by the first words of its question.
func shortSlug(topic string) string {
	words := strings.Split(text.Slug(topic), "-")
	words = words[:min(len(words), mostWords)]
	if "-"+words[len(words)-1] == planSuffix {
		words = append(words, "report") // or it would pass for the plan of another run
	}
	return strings.Join(words, "-")
}
