package main

import (
	"github.com/spf13/cobra"

	"compendium"
	"compendium/pricing"
)

// envFile is read from the working directory, for keys and endpoints.
const envFile = ".env"

// capFlag is a spending cap as a flag's value.
type capFlag struct{ *pricing.Cap }

func (f capFlag) Set(value string) error { return f.UnmarshalText([]byte(value)) }
func (capFlag) Type() string             { return "USD" }

func addRuntimeFlags(cmd *cobra.Command, runtime *compendium.Runtime, capHelp string) {
	runtime.EnvFile = envFile
	cmd.Flags().Var(capFlag{&runtime.MaxCost}, "max-cost", capHelp)
	cmd.Flags().StringVar(&runtime.TemporalAddress, "temporal-address", "", temporalHelp)
}

// The help of flags that several commands take.
const (
	capHelp       = `spend at most this, or "none" (default 5)`
	profileHelp   = "use the models of profile `NAME`: production, economy, anthropic, agent, local, offline or your own"
	temporalHelp  = "run on the Temporal cluster at `HOST:PORT`"
	allowHostHelp = "allow fetching from the private address of `HOST[:PORT]` (repeatable)"
	fontHelp      = "use the font in `FILE` for scripts that the PDF's own fonts lack"
)

// addSourceFlags adds what every command that researches takes.
func addSourceFlags(cmd *cobra.Command, config *compendium.Config) {
	cmd.Flags().StringVar(&config.Profile, "profile", "", profileHelp)
	addDocumentFlags(cmd, config)
}

func addDocumentFlags(cmd *cobra.Command, config *compendium.Config) {
	flags := cmd.Flags()
	flags.StringArrayVar(&config.Sources, "sources", nil, "research the file, folder or URL at `PATH` instead of the web (repeatable)")
	flags.BoolVar(&config.Scholar, "scholar", false, "research the literature at OpenAlex, Europe PMC and arXiv instead of the web")
	flags.BoolVar(&config.Web, "web", false, "search the web as well as --sources or --scholar")
	flags.BoolVar(&config.IncludeIgnored, "include-ignored", false, "also read the files in --sources that git ignores")
	flags.StringArrayVar(&config.AllowHosts, "allow-host", nil, allowHostHelp)
}

func addScopeFlags(cmd *cobra.Command, config *compendium.Config) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&config.Depth), "depth", "", "dig to this `DEPTH`: quick, standard (default) or deep")
	flags.IntVar(&config.Sections, "sections", 0, "plan exactly `N` sections")
	flags.StringVar(&config.Language, "language", "", "write in the language with this `TAG`, such as de or pt-BR")
	flags.StringSliceVar(&config.Domains, "domain", nil, "cite only `DOMAIN` and its subdomains (repeatable)")
	flags.StringSliceVar(&config.ExcludeDomains, "exclude-domain", nil, "never cite `DOMAIN` or its subdomains (repeatable)")
	flags.StringVar(&config.Since, "since", "", "cite only sources published since `DATE`, such as 2025 or 2025-06-30")
}

func addReportFlags(cmd *cobra.Command, config *compendium.Config) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&config.Formats, "format", "f", nil, "write this `FORMAT`: okf, xml, html, pdf, docx, xlsx, csv, bibtex or csl-json (repeatable; default okf)")
	flags.StringVar(&config.Font, "font", "", fontHelp)
	flags.StringVar(&config.Library, "library", "", "also publish into the library in `DIR`")
}

func addFollowFlag(cmd *cobra.Command, config *compendium.Config) {
	cmd.Flags().StringVar(&config.Follow, "follow", "", "follow up the earlier `REPORT` or answer, and search its saved sources too")
}
