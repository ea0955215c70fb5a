package compendium

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"compendium/contracts"
	"compendium/internal/grounding"
	"compendium/internal/language"
	"compendium/internal/planfile"
	"compendium/internal/text"
	"compendium/ledger"
	"compendium/library"
	"compendium/render"
)

const (
	maxTopicRunes = 4_000
	maxSections   = 20
	maxDomains    = 100
)

// request checks what the user asked for, and puts it in the form that is saved.
func (c Config) request(task contracts.Task, topic string) (contracts.Request, error) {
	request := contracts.Request{Task: task, Topic: topic, Sections: c.Sections, Language: c.Language, AllowHosts: c.AllowHosts}
	request.Scope = contracts.Scope{Domains: c.Domains, ExcludeDomains: c.ExcludeDomains, Since: c.Since, SourcesOnly: len(c.Sources) > 0 && !c.Web}
	if c.Sections < 0 || c.Sections > maxSections {
		return request, fmt.Errorf("--sections must be from 1 to %d", maxSections)
	}
	for _, step := range []func(*contracts.Request) error{c.applyPlan, checkTopic, normalizeLanguage, normalizeScope, c.applySources, c.applyOutputs} {
		if err := step(&request); err != nil {
			return request, err
		}
	}
	return request, nil
}

// applyPlan fills from the plan file whatever the caller left unset.
func (c Config) applyPlan(request *contracts.Request) error {
	if c.PlanFile == "" {
		return nil
	}
	file, err := planfile.Read(c.PlanFile)
	switch {
	case err != nil:
		return err
	case c.Sections > 0 && c.Sections != len(file.Sections):
		return fmt.Errorf("%s has %d sections; edit it instead of passing --sections", c.PlanFile, len(file.Sections))
	case file.Scope.SourcesOnly && len(c.Sources) == 0:
		return fmt.Errorf("%s was planned from your own documents; name them again with --sources, or delete its sources_only line to search the web", c.PlanFile)
	case file.Scope.SourcesOnly && request.Web():
		return fmt.Errorf("%s was planned from your own documents, so it is not sent to a web search; pass --sources without --web, or delete its sources_only line", c.PlanFile)
	}
	request.Plan = &file.ResearchPlan
	request.Topic, request.Language = cmp.Or(request.Topic, file.Topic, file.Title), cmp.Or(request.Language, file.Language)
	scope := &request.Scope
	if scope.Since == "" {
		if scope.Since, err = parseSince(file.Scope.Since); err != nil {
			return fmt.Errorf("%s: since: %w", c.PlanFile, err)
		}
	}
	scope.ExcludeDomains = append(file.Scope.ExcludeDomains, scope.ExcludeDomains...)
	if len(scope.Domains) == 0 {
		scope.Domains = file.Scope.Domains
	}
	return nil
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

// applySources makes paths absolute, since a recovery may start from anywhere.
func (c Config) applySources(request *contracts.Request) error {
	for _, input := range c.Sources {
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

func (c Config) applyOutputs(request *contracts.Request) error {
	if request.Task != contracts.TaskResearch {
		return nil
	}
	names := c.Formats
	if len(names) == 0 {
		names = []string{string(render.OKF)}
	}
	formats, err := render.ParseFormats(strings.Split(strings.Join(names, ","), ","))
	if err != nil {
		return err
	}
	for _, format := range formats {
		request.Formats = append(request.Formats, string(format))
	}
	if c.Font != "" {
		if request.Font, err = filepath.Abs(c.Font); err != nil {
			return err
		}
	}
	if c.Library == "" {
		return nil
	}
	if err := library.CheckWritable(c.Library); err != nil {
		return err
	}
	request.Library, err = filepath.Abs(c.Library)
	return err
}
