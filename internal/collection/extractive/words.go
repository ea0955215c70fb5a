package extractive

import (
	"strings"
	"sync"

	"compendium/internal/base/text"
)

// verbs end a sentence's subject. Most words that are as often nouns are left out.
var verbs = words(`is are was were has have had can cannot could may might must should shall will would does do did
		provides provide specifies specify describes defines define allows allow lets let enables enable requires require
		contains contain consists represents denotes means becomes become makes make takes take gives give gets get
		starts begins creates create chooses sends receives returns uses runs holds keeps causes ensures prevents
		includes include supports support depends applies occurs occur happens happen determines indicates shows tells
		controls acts works helps offers implements generates adds removes sets reads writes needs follows blocks waits
		said says told announced found reported added became began made took remains remain appears seems
		isn't aren't don't doesn't won't can't isn’t aren’t don’t doesn’t won’t can’t
		also always never only often usually typically now still then already automatically currently
		ist sind war wird werden hat haben kann können est sont es son`)

// plainHeading matches a heading that names a kind of section rather than a subject.
var plainHeading = text.Pattern(`(?i)^(?:introduction|(?:\w+ )?overview|advice|implementation|how it works|warning|tips?|summary|abstract|background|motivation|rationale|specification|proposal|design|discussion|results?|description|definition|about|details?|notes?|` +
	`usage|basic usage|examples?(?: \d+)?|getting started|quick ?start|features|conclusions?|faq|misc\w*|other|general|options|parameters|` +
	`returns|syntax|schema|findings|insights|evidence|implications|key (?:points|features|concepts|takeaways)|readme.*|.*\.(?:md|txt|html?|pdf|docx|rst))$`)

// notAdopted matches a heading over what a document considered and does not propose.
var notAdopted = text.Pattern(`(?i)\b(?:rejected|abandoned|deferred|alternatives?|prior art|non-goals|open (?:issues|questions))\b`)

// speaksForDocument matches "This proposal adds…", which needs no sentence before it.
var speaksForDocument = text.Pattern(`^This (?:\w+ )?(?:\p{Lu}{2,}|document|proposal|paper|report|study|article|policy|specification|memo)\b`)

// backMatter matches a heading over text that is about a document rather than its subject.
var backMatter = text.Pattern(`(?i)^(?:references|bibliography|sources?|citations|see also|related(?: \w+)*|further reading|external links|` +
	`(?:table of )?contents|index|acknowledge?ments|licen[cs]e|copyright|contributing|contributors|authors?|credits|sponsors|comments|` +
	`change ?log|methodology|guiding questions|open questions|key terms|unconfirmed.*|to-?do|next steps)$`)

// leansBack matches the opening of a sentence that needs the one before it.
var leansBack = text.Pattern(`^["“(]?(?:(?:This|That|These|Those|It|Its|They|Their|Them|He|She|His|Her|Such|Both|Either|Neither|Another|Others?|` +
	`However|But|And|Or|So|Yet|Nor|Also|Otherwise|Thus|Hence|Therefore|Then|Here|Now|Next|Finally|First|Second|Third|Lastly|Later|Again|Still|Even so|` +
	`Instead,|Similarly|Likewise|Conversely|Moreover|Furthermore|Additionally|Alternatively|Consequently|Meanwhile|Nevertheless|Besides|Worse|Rather|` +
	`Specifically|Same as|Because,|You see|The answer|Yes|No,|Which|More (?:precisely|generally|formally)|For (?:example|instance)|In (?:addition,|other words|particular|contrast|fact|turn|short|general)|` +
	`As (?:a result|such|before|with|for)|In (?:a similar|the same)|You may have|You (?:\w+ )?instead|By contrast|On the other hand|If (?:so|not|doing so)|Doing so|The (?:same|latter|former|other|rest|result|first|second|third|last)|` +
	`Dies\w*|Er|Sie|Es|Sein\w*|Ihr\w*|Da(?:bei|her|durch|mit|nach|nn|von|zu|rüber)|Deshalb|Jedoch|Aber|Auch|Außerdem|Allerdings|Zudem|` +
	`Ils?|Elles?|Cela|Ces?|Cet(?:te)?|Mais|Cependant|Ainsi|Est[oea]s?|Pero|Además|Sin embargo)(?:$|[^\pL])|这|此|该|它|他|她|但|因此|然而|その|この|それ|これ)|` +
	`(?i:^(?:\S+ ){0,4}(?:this|these|those|such|they|it|he|she|them|that case|dies\w*|dann|jedoch|dabei|daher|cette|ces)\b)`)

// pointsAway matches a sentence about the page it is on, or about something beside it.
var pointsAway = text.Pattern(`(?i)\b(?:the following|as follows|(?:above|below|earlier)(?:[.,:;)]| is| are| for)|the (?:above|previous|preceding|next (?:section|example))|` +
	`(?:this|these|next|that|our) (?:\w+ )?(?:example|section|page|document|article|chapter|guide|tutorial|table|figure|snippet|program|code|post|story|list|case)s?|` +
	`the example|aforementioned|(?:sections?|examples?|steps) (?:which|that) follows?|(?:mentioned|noted|discussed) (?:above|earlier|before)|(?:example|table|code|figure|shown|described|listed) (?:above|below)|(?:figure|table|listing) \d|for (?:more|further|additional) \w+|for details|` +
	`here|click|subscribe|newsletter|sign up|our cookies?|all rights reserved|copyright|follow us|read more|learn more|let's|please)\b|` +
	`(?i:\b(?:above|below)[.,:;)])|^(?:See|Refer to|Check out|Consider|Suppose|Visit|Thanks?|TODO)\b|[,;] see |\{\{|©|\[struck out|:::|\[!`)

var (
	defines         = text.Pattern(`^((?:\S+ ){1,6}?)(?:(?:is|are) (?:a|an|the|defined|used)|provides?|specifies|describes|defines|refers to|means|represents|consists of|lets|allows|enables)\b`)
	demonstrative   = text.Pattern(`\b(?:this|these|(?:of|in|for|to|by) that)\b`)
	describesOption = text.Pattern(`^(?:Whether|(?:When|If) (?:enabled|disabled|set|specified|given|provided|omitted|present|true|false)|` +
		`(?:Tells|Specifies|Controls|Enables|Disables|Sets|Selects|Determines|Indicates|Returns|Prints|Defaults) (?:an?|the|to|whether|how|which|if|that|\p{Lu}\pL*))\b|\bThis (?:option|flag)\b`)
	speaksOfSelf  = text.Pattern(`\b(?:I|[Ww]e|[Mm]y|[Oo]ur|us)\b`)
	usesVariable  = text.Pattern(`(?: [b-zB-HJ-Z]\d?|\b(?:to|of|on) a)(?:[,.;)]| (?:is|and|to|in|has|with|or|must|may|happens)\b)| [b-z] | \*[a-z]\b`)
	alsoEarly     = text.Pattern(`^(?:\S+ ){0,7}(?:also|likewise|another|auch|ebenfalls|aussi|también) `)
	addsTo        = text.Pattern(`^(?:\S+ ){0,5}(?:also|too,|though|however|still|again|then|more|other|same)\b`)
	headingNumber = text.Pattern(`^(?:(?:Step|Chapter|Section|Part) )?(?:\d{1,2}(?:\.\d{1,2})*[.:)]|\d{1,2}(?:\.\d{1,2})+)\s+`)
)

func words(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}
