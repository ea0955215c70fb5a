package webui

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/library"
	"compendium/pricing"
)

// question is the fields of the home page's form, as they were typed.
type question struct {
	Topic                   string
	Web, Scholar, Documents bool
	Sources                 []string
	Depth                   contracts.Depth
	Profile, Cap            string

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
		Topic: form.Get("topic"), Web: form.Has("web"), Scholar: form.Has("scholar"), Documents: form.Has("documents"), Sources: pickedIn(r),
		Depth: contracts.Depth(form.Get("depth")), Profile: form.Get("profile"), Cap: form.Get("cap"),
		Language: strings.TrimSpace(form.Get("language")), Since: strings.TrimSpace(form.Get("since")), Domains: form.Get("domains"), Excluded: form.Get("excluded"),
	}
}

// questionOf is the form that would start a run like this one.
func (s *Server) questionOf(run *compendium.Standing) question {
	request := run.Request
	return question{
		Topic: request.Topic, Web: request.Web(), Scholar: request.Scope.Scholar, Documents: len(request.Sources) > 0, Sources: request.Sources,
		Depth: request.Depth, Profile: run.Profile, Cap: run.Result.Cost.Cap.String(), Language: request.Language, Since: request.Scope.Since,
		Domains: strings.Join(request.Scope.Domains, ", "), Excluded: strings.Join(request.Scope.ExcludeDomains, ", "),
	}
}

// questionForm returns the form as it was sent or, on a first visit, with defaults that work on this machine.
func (s *Server) questionForm(asked question, found contents, problem error) questionForm {
	form := questionForm{question: asked, Picker: s.picker(found, asked.Sources)}
	fallback := contracts.AgentAPI
	if len(form.Picker.Offered) > 0 {
		fallback = contracts.NoAPI
	}
	form.Models = s.models(asked.Profile, fallback)
	if asked.Profile == "" {
		form.Documents = len(s.folder.sources) > 0 || !form.Models.Chosen.Searches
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
	case !q.Documents && !q.Web && !q.Scholar:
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
	return config, err
}

// ask starts a plan or, if that is skipped, the research itself.
func (s *Server) ask(w http.ResponseWriter, r *http.Request) error {
	asked := readQuestion(r)
	config, err := s.configFor(asked)
	if err != nil {
		return s.showHome(w, r, asked, err)
	}
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	if begun := s.jobs.begunBy(r); begun != nil {
		return s.toRun(w, r, begun.name)
	}
	name, begin := s.folder.freeName(shortSlug(asked.Topic), s.jobs.isTaken), compendium.Create
	if !r.PostForm.Has("direct") {
		name, begin = name+planSuffix, compendium.Plan
	}
	config.Output = s.output(name)
	j := &job{name: name, topic: asked.Topic, back: func(w http.ResponseWriter, r *http.Request, ended outcome) error {
		return s.showHome(w, r, asked, ended.err)
	}}
	s.jobs.start(r, j, config.Runtime, func(ctx context.Context, runtime compendium.Runtime) (*compendium.Result, error) {
		config.Runtime = runtime
		return begin(ctx, asked.Topic, config)
	})
	return s.toRun(w, r, name)
}

// shortSlug names a run by the first words of its question.
func shortSlug(topic string) string {
	const mostWords = 8
	words := strings.Split(text.Slug(topic), "-")
	words = words[:min(len(words), mostWords)]
	if "-"+words[len(words)-1] == planSuffix {
		words = append(words, "report") // or it would pass for the plan of another run
	}
	return strings.Join(words, "-")
}
