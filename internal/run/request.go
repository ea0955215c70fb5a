package run

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"compendium/contracts"
	"compendium/internal/base/language"
	"compendium/internal/base/text"
	"compendium/internal/evidence/grounding"
	"compendium/internal/run/planfile"
	"compendium/ledger"
	"compendium/library"
	"compendium/render"
)

const (
	maxTopicRunes = 4_000
	maxSections   = 20
	maxDomains    = 100
)

// request checks what the user asked for, and puts each part in its one spelling.
func (o Order) request() (contracts.Request, error) {
	request := o.Request
	request.Supplied = len(o.Documents) > 0
	o.chooseChannels(&request)
	if request.Sections < 0 || request.Sections > maxSections {
		return request, fmt.Errorf("--sections must be from 1 to %d", maxSections)
	}
	for _, step := range []func(*contracts.Request) error{o.applyPlan, checkTopic, normalizeDepth, normalizeLanguage, normalizeScope, normalizeSources, normalizeOutputs} {
		if err := step(&request); err != nil {
			return request, err
		}
	}
	return request, nil
}

// chooseChannels lets the user's documents, or the literature, replace the web unless that is asked for too.
func (o Order) chooseChannels(request *contracts.Request) {
	scope := &request.Scope
	scope.SourcesOnly, scope.NoWeb = (request.HasDocuments() || request.Draft != "") && !o.Web && !scope.Scholar, scope.Scholar && !o.Web
}

// applyPlan fills from the plan whatever the caller left unset.
func (o Order) applyPlan(request *contracts.Request) error {
	if o.Plan == nil && o.PlanFile == "" {
		return nil
	}
	name := cmp.Or(o.PlanFile, "the plan")
	plan, err := o.plan(name)
	switch {
	case err != nil:
		return err
	case request.Sections > 0 && request.Sections != len(plan.Sections):
		return fmt.Errorf("%s has %d sections; edit it instead of passing --sections", name, len(plan.Sections))
	case plan.Scope.SourcesOnly && !request.HasDocuments():
		return fmt.Errorf("%s was planned from your own documents; name them again with --sources, or delete its sources_only line to search the web", name)
	case plan.Scope.SourcesOnly && request.Public():
		return fmt.Errorf("%s was planned from your own documents, so it is not sent to a search; pass --sources without --web or --scholar, or delete its sources_only line", name)
	case plan.Scope.Scholar && !request.Scope.Scholar:
		return fmt.Errorf("%s was planned from the literature; pass --scholar, or delete its scholar line", name)
	}
	request.Plan = &plan.ResearchPlan
	request.Topic, request.Language = cmp.Or(request.Topic, plan.Topic, plan.Title), cmp.Or(request.Language, plan.Language)
	request.Depth = cmp.Or(request.Depth, plan.Depth)
	scope := &request.Scope
	if scope.Since == "" {
		if scope.Since, err = parseSince(plan.Scope.Since); err != nil {
			return fmt.Errorf("%s: since: %w", name, err)
		}
	}
	scope.ExcludeDomains = append(plan.Scope.ExcludeDomains, scope.ExcludeDomains...)
	if len(scope.Domains) == 0 {
		scope.Domains = plan.Scope.Domains
	}
	return nil
}

func (o Order) plan(name string) (contracts.Plan, error) {
	switch {
	case o.Plan == nil:
		return planfile.Read(o.PlanFile)
	case o.PlanFile != "":
		return contracts.Plan{}, errors.New("give Plan or PlanFile, and not both")
	}
	return planfile.Check(name, *o.Plan)
}

func checkTopic(request *contracts.Request) error {
	request.Topic = text.OneLine(request.Topic)
	switch topic := request.Topic; {
	case topic == "":
		return errors.New("the topic is empty")
	case !utf8.ValidString(topic) || strings.ContainsFunc(topic, unicode.IsControl):
		return fmt.Errorf("the topic %.60q is not plain UTF-8 text", topic)
	case utf8.RuneCountInString(topic) > maxTopicRunes:
		return fmt.Errorf("the topic is longer than %d characters; pass documents with --sources", maxTopicRunes)
	}
	return nil
}

func normalizeDepth(request *contracts.Request) error {
	request.Depth = contracts.Depth(strings.ToLower(strings.TrimSpace(string(request.Depth))))
	if !slices.Contains([]contracts.Depth{"", contracts.Quick, contracts.Standard, contracts.Deep}, request.Depth) {
		return fmt.Errorf("--depth is quick, standard or deep, not %q", request.Depth)
	}
	return nil
}

func normalizeLanguage(request *contracts.Request) (err error) {
	if request.Language != "" {
		request.Language, err = language.Parse(request.Language)
	}
	return err
}

func normalizeScope(request *contracts.Request) (err error) {
	scope := &request.Scope
	if scope.Domains, err = parseDomains(scope.Domains); err != nil {
		return err
	}
	if scope.ExcludeDomains, err = parseDomains(scope.ExcludeDomains); err != nil {
		return err
	}
	if scope.Since, err = parseSince(scope.Since); err != nil {
		return fmt.Errorf("--since %w", err)
	}
	return nil
}

func parseSince(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01", "2006"} {
		if date, err := time.Parse(layout, strings.TrimSpace(typed)); err == nil {
			// A day's grace, for the time zones ahead of UTC.
			if date.After(time.Now().AddDate(0, 0, 1)) {
				return "", fmt.Errorf("%s is in the future, so no source could count", typed)
			}
			return date.Format(time.DateOnly), nil
		}
	}
	return "", fmt.Errorf("%q is not a date; write it as 2026, 2026-03 or 2026-03-15", typed)
}

// parseDomains takes domains as people paste them: with a scheme, "www." or "*.".
func parseDomains(typed []string) ([]string, error) {
	if len(typed) > maxDomains {
		return nil, fmt.Errorf("at most %d domains can be named", maxDomains)
	}
	var domains []string
	for _, entry := range typed {
		address := strings.TrimLeft(strings.TrimSpace(entry), "*.")
		if !ledger.IsWeb(address) {
			address = "https://" + address
		}
		parsed, err := url.Parse(address)
		if err != nil || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/") != "" || strings.ContainsAny(parsed.Host, ",*") {
			return nil, fmt.Errorf("%q is not a domain; write one such as example.org, with no path", entry)
		}
		domains = append(domains, strings.TrimPrefix(grounding.Domain(parsed.Hostname()), "www."))
	}
	return domains, nil
}

// normalizeSources makes paths absolute, since a recovery may start from anywhere.
func normalizeSources(request *contracts.Request) error {
	typed := request.Sources
	request.Sources = nil
	for _, input := range typed {
		if !ledger.IsWeb(input) {
			if _, err := os.Stat(input); err != nil {
				return fmt.Errorf("--sources %q: %w", input, errors.Unwrap(err))
			}
			var err error
			if input, err = filepath.Abs(input); err != nil {
				return err
			}
		}
		request.Sources = append(request.Sources, input)
	}
	return nil
}

func normalizeOutputs(request *contracts.Request) error {
	names := cmp.Or(strings.Join(request.Formats, ","), string(render.OKF))
	if len(request.Formats) == 1 {
		names = request.Formats[0] // an empty name is a mistake, and not the default
	}
	if request.Formats = nil; !request.Task.MakesNewReport() {
		request.Font, request.Library = "", ""
		return nil
	}
	formats, err := render.ParseFormats(strings.Split(names, ","))
	for _, format := range formats {
		request.Formats = append(request.Formats, string(format))
	}
	if err != nil || request.Library == "" {
		return err
	}
	return library.CheckWritable(request.Library)
}
