package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
	"golang.org/x/text/unicode/norm"
)

// Language says how words in Latin letters are stemmed. Words in Cyrillic, Arabic
// and Tamil letters are stemmed by their script, whatever the language.
type Language uint8

// English is also the language of a text that shows no other.
const English Language = 0

// CapitalisesNouns reports whether a capital letter is no sign of a name.
func (l Language) CapitalisesNouns() bool { return grammars[l].tag == "de" }

// languageSet has a bit for each language.
type languageSet uint32

// everywhere marks a word that [Tokens] stops without knowing the language.
const everywhere languageSet = 1 << 31

func (l Language) set() languageSet { return 1 << l }

// grammar is how a language is recognised and stemmed.
type grammar struct {
	tag  string
	stem func(*snowballstem.Env) bool
	// letters are those of its alphabet that English lacks.
	letters, functionWords string
}

// Saved indexes know a language by its place here.
var grammars = [...]grammar{
	{"en", english.Stem, "", englishWords},
	{"da", danish.Stem, "æøå", `og i at det en den til er som på de med han af for ikke der var mig sig men et har om vi havde hun nu fra du ud
		dem os op man hvor eller hvad skal vil blev kunne ind når være noget efter denne dette også meget hvis hvordan hvorfor hvem hvilken hvilke hvornår kan jeg`},
	{"de", german.Stem, "äöüß", `der die das dem den des ein eine einer einem einen eines und oder aber ist sind war waren wird werden wurde wurden
		hat haben hatte kann können muss soll von vom mit für auf aus bei nach über unter durch in im an am zu zum zur als auch nicht sich es er sie
		ich wir man dass wenn was wie wer wen wem wo wann warum welche welcher welches welchem welchen wieviel diese dieser dieses um gibt viel viele vielen wofür wodurch womit`},
	{"es", spanish.Stem, "áéíóúñ", `el la los las un una unos unas de del al a en y o que por para con sin sobre entre es son era fue fueron ser está están
		ha han hay se su sus lo le no más como pero este esta estos cuál cuáles quién quiénes cuándo dónde cuanto cuantos cuantas cuanta mi puedo`},
	{"fi", finnish.Stem, "äö", `ja on ei se että oli ovat olla ole olivat hän he me minä tai mutta kun jos niin kuin myös sekä joka jotka jonka tämä
		nämä sen mikä mitä kuka missä milloin miksi miten kuinka kanssa mukaan jälkeen vain voi`},
	{"fr", french.Stem, "àâçéèêîôùûœ", `le la les l un une des du de d et ou à au aux en dans pour par sur avec sans que qu qui quoi est sont était été être a ont
		ce cette ces se s son sa ses leur il elle ils je nous vous on ne n pas plus mais comme quel quelle quels quelles quand comment pourquoi combien`},
	{"ga", irish.Stem, "áéíóú", `an na agus is ar ag le go i sa den don de do ní níl tá bhí atá sé sí siad seo sin ach nó mar chun faoi leis cad cé conas cathain gach`},
	{"hu", hungarian.Stem, "áéíóöőúüű", `a az egy és vagy hogy nem is de van volt vannak lesz meg el ez ezt azt mint csak már még amely aki ami után között
		szerint által kell lehet mi mit ki hol mikor miért hogyan melyik milyen hány mennyi`},
	{"it", italian.Stem, "àèéìòù", `il lo la i gli le l un una uno di del della dei delle degli dell a al alla da dal dalla in nel nella su sul con per tra e o
		che chi è sono era ha hanno si non più come ma anche questo questa quale quali quando dove perché quanto quanti cosa`},
	{"nl", dutch.Stem, "ëï", `de het een en of van in op aan met voor door bij naar uit over te is zijn was waren wordt worden werd heeft hebben kan moet
		dat die dit deze er niet ook als maar om ik je we hij zij wat wie waar wanneer waarom hoe welke hoeveel`},
	{"no", norwegian.Stem, "æøå", `og i at det en den til er som på de med han av for ikke der var meg seg men et har om vi hadde hun nå fra du ut å
		dem oss opp man hvor eller hva skal vil ble kunne inn når være noe etter denne dette også mye hvis hvordan hvorfor hvem hvilken hvilke kan jeg`},
	{"pt", portuguese.Stem, "áâãàçéêíóôõú", `o a os as um uma de do da dos das em no na nos nas ao aos e ou que por pelo pela para com sem sobre entre é são era foi
		foram ser está tem há se seu sua não mais como mas este esta isso qual quais quem quando onde quanto quantos quantas eu`},
	{"ro", romanian.Stem, "ăâîșțşţ", `și în de la cu pe din pentru prin un o unui unei al a ai ale că să se nu este sunt era fost au fi sau dar mai ca lui
		acest această care ce cine când unde cum cât câte câți după între`},
	{"sv", swedish.Stem, "åäö", `och i att det en den till är som på de med han av för inte där var mig sig men ett har om vi hade hon nu från du ut
		man eller vad ska vill blev kunde när vara något efter denna detta också mycket hur varför vem vilken vilka kan jag`},
	{"tr", turkish.Stem, "çğıöşüİ", `ve veya ile bir bu şu o da de ki mi mı mu için gibi kadar olarak olan daha en çok ama ancak her sonra önce değil
		ne nedir neydi neden nasıl nerede hangi hangisi kim kimdir kaç tarafından`},
}

// LanguageOf guesses the language from the function words and letters at the start of texts.
func LanguageOf(texts ...string) Language {
	const leastSigns = 2
	best, signs := English, signsIn(texts...)
	for l, count := range signs {
		if count >= leastSigns && count > signs[best] {
			best = Language(l)
		}
	}
	return best
}

// Signs counts the distinct words at the start of s that are function words of the language
// with this tag, or have its letters. It knows the stemmed languages in Latin letters.
func Signs(s, tag string) (count int, known bool) {
	if l := slices.IndexFunc(grammars[:], func(g grammar) bool { return g.tag == tag }); l >= 0 {
		return signsIn(s)[l], true
	}
	return 0, false
}

func signsIn(texts ...string) (signs [len(grammars)]int) {
	const sampleWords, clearLead = 300, 6
	t := tokenizers.Get().(*tokenizer)
	defer tokenizers.Put(t)
	seen, words := make([]string, 0, 32), 0
	for _, s := range texts {
		for i := 0; i < len(s) && words < sampleWords; {
			class, size := classAt(s, i)
			if class != letter {
				i += size
				continue
			}
			end := wordEnd(s, i)
			// A word counts once, and a lone letter never, since code is full of both.
			if entry := t.look(English, s[i:end]); entry.hints != 0 && end-i > 1 && !slices.Contains(seen, entry.word) {
				seen = append(seen, entry.word)
				for l := range signs {
					signs[l] += int(entry.hints >> l & 1)
				}
				if sorted := signs; len(seen) >= clearLead {
					if slices.Sort(sorted[:]); sorted[len(sorted)-1]-sorted[len(sorted)-2] >= clearLead {
						return signs
					}
				}
			}
			i, words = end, words+1
		}
	}
	return signs
}

// hintsOf returns the languages that a word is a sign of.
func hintsOf(word, folded string) languageSet {
	if hints := stopWords()[folded] &^ everywhere; hints != 0 || isASCII(word) {
		return hints
	}
	var hints languageSet
	word = norm.NFC.String(strings.ToLower(word))
	for l, grammar := range grammars {
		if strings.ContainsAny(word, grammar.letters) {
			hints |= Language(l).set()
		}
	}
	return hints
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// stems returns a word's [Token.Term] and [Token.Root].
func (t *tokenizer) stems(language Language, word, folded string) (term, root string) {
	run := func(stem func(*snowballstem.Env) bool, s string) string {
		t.stemmer.SetCurrent(s)
		stem(t.stemmer)
		return cmp.Or(fold(t.stemmer.Current()), folded)
	}
	// A Turkish capital I is the dotless letter, and Snowball's Romanian has the older cedillas.
	spelt := func() string {
		switch s := norm.NFKC.String(strings.ReplaceAll(word, "\u00ad", "")); grammars[language].tag {
		case "tr":
			return strings.ToLowerSpecial(unicode.TurkishCase, s)
		case "ro":
			return strings.NewReplacer("ș", "ş", "ț", "ţ").Replace(strings.ToLower(s))
		default:
			return strings.ToLower(s)
		}
	}
	both := func(stem func(*snowballstem.Env) bool) (term, root string) {
		if term, root = run(stem, folded), run(stem, spelt()); root == term {
			return term, ""
		}
		return term, root
	}
	first, _ := utf8.DecodeRuneInString(folded)
	switch {
	case len(folded) < 3 || strings.ContainsFunc(folded, unicode.IsDigit):
		return folded, ""
	case isASCII(folded) && (language == English || isASCII(word)):
		return run(grammars[language].stem, folded), ""
	case isASCII(folded):
		return both(grammars[language].stem)
	case unicode.Is(unicode.Cyrillic, first):
		return run(russian.Stem, strings.NewReplacer("ё", "е", "\u0301", "").Replace(spelt())), ""
	case unicode.Is(unicode.Arabic, first):
		return both(arabic.Stem)
	case unicode.Is(unicode.Tamil, first):
		return run(tamil.Stem, spelt()), ""
	}
	return folded, ""
}

// plainLetters gives the usual form of a letter that Unicode does not decompose
// into a base and an accent, or that people type in two ways.
var plainLetters = map[rune]string{
	'ß': "ss",
	'æ': "ae",
	'œ': "oe",
	'ø': "o",
	'ł': "l",
	'đ': "d", 'ð': "d",
	'þ': "th",
	'ı': "i",
	'ς': "σ",
	'ک': "ك", 'ڪ': "ك", // the Persian kafs
	'ی': "ي", 'ى': "ي", // the Persian yeh, and alef maksura
	'ة': "ه", 'ہ': "ه", 'ە': "ه", // the feminine ending, and the Urdu and Persian hehs
	'ٱ': "ا",
	'ـ': "", // tatweel only stretches a word
}

func fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) }) {
		return strings.ToLower(word)
	}
	var b strings.Builder
	b.Grow(len(word))
	for _, r := range norm.NFKD.String(word) {
		r = unicode.ToLower(r)
		switch plain, ok := plainLetters[r]; {
		case r < utf8.RuneSelf:
			if isAlphanumeric(byte(r)) {
				b.WriteByte(byte(r))
			}
		case ok:
			b.WriteString(plain)
		case unicode.IsDigit(r):
			b.WriteByte(PlainDigit(r))
		case unicode.IsLetter(r) || isVowelSign(r):
			b.WriteRune(r)
		}
	}
	return b.String()
}

// PlainDigit returns the ASCII digit for a digit of any script. Unicode keeps each script's digits in a row from zero.
func PlainDigit(r rune) byte {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + byte((r-zero)%10)
}

// isVowelSign tells the marks of Indic scripts, which spell a word, from
// accents and Hebrew or Arabic points, which writers often leave out.
func isVowelSign(r rune) bool { return r >= 0x0900 && r < 0x1ab0 && unicode.IsMark(r) }
