package webui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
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

// jobKind is one of the four things that the home page offers.
type jobKind string

const (
	askJob    jobKind = "ask"
	reportJob jobKind = "report"
	reviewJob jobKind = "review"
	checkJob  jobKind = "check"
)

var jobOfTask = map[contracts.Task]jobKind{contracts.TaskAsk: askJob, contracts.TaskReview: reviewJob, contracts.TaskCheck: checkJob}

func jobIn(r *http.Request, usual jobKind) jobKind {
	if named := jobKind(r.Form.Get("job")); slices.Contains([]jobKind{askJob, reportJob, reviewJob, checkJob}, named) {
		return named
	}
	return usual
}

// question is the fields of the home page's form, as they were typed.
type question struct {
	Job jobKind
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
		Job: jobIn(r, reportJob), Text: form.Get("text"), Follow: form.Get("follow"), Bundles: form.Has("bundles"),
		Topic: form.Get("topic"), Web: form.Has("web"), Scholar: form.Has("scholar"), Documents: form.Has("documents"), Sources: pickedIn(r),
		Depth: contracts.Depth(form.Get("depth")), Profile: form.Get("profile"), Cap: form.Get("cap"),
		Language: strings.TrimSpace(form.Get("language")), Since: strings.TrimSpace(form.Get("since")), Domains: form.Get("domains"), Excluded: form.Get("excluded"),
	}
}

// questionOf is the form that would start a run like this one.
func questionOf(run compendium.Listing, limit pricing.Cap) question {
	request := run.Request
	return question{
		Job: cmp.Or(jobOfTask[request.Task], reportJob), Text: request.Draft,
		Topic: request.Topic, Web: request.Web(), Scholar: request.Scope.Scholar, Documents: len(request.Sources) > 0, Sources: request.Sources,
		Depth: request.Depth, Profile: run.Profile, Cap: limit.String(), Language: request.Language, Since: request.Scope.Since,
		Domains: strings.Join(request.Scope.Domains, ", "), Excluded: strings.Join(request.Scope.ExcludeDomains, ", "),
	}
}

// questionForm returns the form as it was sent or, on a first visit, with defaults that work on this machine.
func (s *Server) questionForm(asked question, found contents, problem error) questionForm {
	form := questionForm{question: asked, Picker: s.picker(found, asked.Sources)}
	fallback := contracts.AgentAPI
	if len(form.Picker.Offered) > 0 && asked.Job != reviewJob {
		fallback = contracts.NoAPI
	}
	if form.Models = s.models(asked.Profile, fallback); asked.Job == reviewJob {
		form.Models.keep(model.Reads)
	}
	if asked.Profile == "" {
		// A draft goes to no search service unless its author asks for that.
		form.Documents = len(s.folder.sources) > 0 || !form.Models.Chosen.Searches || asked.Job == checkJob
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
	case !q.Documents && !q.Web && !q.Scholar && !q.Bundles && q.Follow == "" && q.Job != checkJob:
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

// call is a function of the Go API, with the topic that its run has until its files say so.
type call struct {
	topic, suffix string
	begin         func(context.Context, string, compendium.Config) (*compendium.Result, error)
}

// callFor returns the call that a form asks for. A report begins with its plan and a review with its columns, unless that is skipped.
func (s *Server) callFor(r *http.Request, q question) (call, error) {
	switch isDirect := r.PostForm.Has("direct"); {
	case q.Job == checkJob:
		return checkOf(r, q.Text)
	case q.Job == reviewJob:
		return call{topic: q.Topic, begin: func(ctx context.Context, topic string, config compendium.Config) (*compendium.Result, error) {
			return compendium.Review(ctx, topic, compendium.ReviewConfig{Config: config, Propose: !isDirect})
		}}, nil
	case q.Job == askJob && q.Bundles:
		return call{topic: q.Topic, begin: s.askBundles}, nil
	case q.Job == askJob:
		return call{topic: q.Topic, begin: compendium.Ask}, nil
	case isDirect:
		return call{topic: q.Topic, begin: compendium.Create}, nil
	}
	return call{topic: q.Topic, suffix: planSuffix, begin: compendium.Plan}, nil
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

// checkOf returns the check of a form's file, or else of its text. A file's name is only a title, and tells its format.
func checkOf(r *http.Request, pasted string) (call, error) {
	const mostWords = 8
	opening, _, _ := strings.Cut(strings.TrimSpace(pasted), "\n")
	words := strings.FieldsFunc(opening, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	name, draft := fmt.Sprintf("%.60s.md", strings.Join(words[:min(len(words), mostWords)], " ")), []byte(pasted)
	file, header, absent := r.FormFile("draft")
	switch isPasted := strings.TrimSpace(pasted) != ""; {
	case isPasted == (absent == nil):
		return call{}, errors.New("paste a text, or choose a file, but not both")
	case !isPasted:
		var err error
		if draft, err = io.ReadAll(file); err != nil {
			return call{}, err
		}
		name = text.OneLine(header.Filename)
		r.PostForm.Set("draft", name+disk.Digest(draft)) // another file is another ticket
	}
	return call{topic: "Check of " + name, begin: func(ctx context.Context, _ string, config compendium.Config) (*compendium.Result, error) {
		config.KeepDraft = true
		return compendium.CheckDraft(ctx, name, draft, config)
	}}, nil
}

// ask starts the job of a form.
func (s *Server) ask(w http.ResponseWriter, r *http.Request) error {
	asked := readQuestion(r)
	config, err := s.configFor(asked)
	wanted, unfit := s.callFor(r, asked)
	if err = cmp.Or(err, unfit); err != nil {
		return s.showHome(w, r, asked, err)
	}
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	if begun := s.jobs.begunBy(r); begun != nil {
		return s.toRun(w, r, begun.name)
	}
	name := s.folder.freeName(shortSlug(wanted.topic), s.jobs.isTaken) + wanted.suffix
	config.Output = s.output(name)
	j := &job{name: name, topic: wanted.topic, back: func(w http.ResponseWriter, r *http.Request, ended outcome) error {
		return s.showHome(w, r, asked, ended.err)
	}}
	s.jobs.start(r, j, config.Runtime, func(ctx context.Context, runtime compendium.Runtime) (*compendium.Result, error) {
		config.Runtime = runtime
		return wanted.begin(ctx, wanted.topic, config)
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
