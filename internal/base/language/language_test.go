package language_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"compendium/internal/base/language"
	"compendium/internal/base/text"
	"compendium/internal/testenv"
)

func TestCheckTellsLanguagesApart(t *testing.T) {
	prose := map[string]string{
		"en":    "The plants recovered most of the cobalt in the cells that they were sent, and the cost of doing so fell after the lines were automated last year.",
		"de":    "Die Anlagen gewannen den größten Teil des Kobalts aus den angelieferten Zellen zurück, und die Kosten sanken, nachdem die Linien automatisiert wurden.",
		"pt-BR": "As fábricas recuperaram a maior parte do cobalto das células que receberam, e os custos caíram depois que as linhas foram automatizadas no ano passado.",
		"zh":    "Kubernetes 的 scheduler 会把 pod 分配到合适的 node 上，而 kubelet 负责启动 container 并向 API server 报告其状态，整个过程不需要人工干预。",
		"ja":    "各工場は受入済電池中の金属資源の大半を回収し、自動化後は処理費用も大幅に低下したと監査報告書に記載されている。",
		"ru":    "Заводы извлекли большую часть кобальта из полученных элементов, а затраты снизились после того, как линии были автоматизированы.",
	}
	for tag := range prose {
		for written, text := range prose {
			if err := language.Check(tag, text); (err == nil) != (tag == written) {
				t.Errorf("%s prose checked as %s: %v", written, tag, err)
			}
		}
	}
	if err := language.Check("de", "Too short to tell."); err != nil {
		t.Error(err)
	}
}

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{"de": "de", "pt_br": "pt-BR", "german": "de", "Chinese": "zh", "zh-Hant": "zh-Hant", "klingon!": "", "und": ""} {
		if got, _ := language.Parse(typed); got != want {
			t.Errorf("%q = %q, want %q", typed, got, want)
		}
	}
}

func TestOneFieldInAnotherLanguageIsNoticed(t *testing.T) {
	german := []string{
		"Die Anlagen gewannen den größten Teil des Kobalts aus den angelieferten Zellen zurück, und die Kosten sanken, nachdem die Linien automatisiert wurden.",
		"Kobalt", "Performance Overhead", "The Structure of Scientific Revolutions and the Logic of Discovery", "pip install --no-deps --upgrade from_source.tar.gz",
		"`for item in items: if not item or item is None: continue`", `Die Norm sagt: "the lock must be held for as long as the list is in use".`, "村上春樹",
	}
	if err := language.Check("de", german...); err != nil {
		t.Error(err)
	}
	for _, stray := range []string{"The cost of recovery fell after the lines were automated.", "Затраты снизились после того, как линии были автоматизированы."} {
		if err := language.Check("de", append(german, stray)...); err == nil || !strings.Contains(err.Error(), stray[:10]) {
			t.Errorf("%q: %v", stray, err)
		}
	}
}

func TestCheckOnXQuAD(t *testing.T) {
	sentencesOf := func(t *testing.T, tag string) (sentences []string) {
		var set struct {
			Data []struct{ Paragraphs []struct{ Context string } }
		}
		data, err := os.ReadFile(testenv.Data(t, "xquad/xquad."+tag+".json"))
		if err = errors.Join(err, json.Unmarshal(data, &set)); err != nil {
			t.Fatal(err)
		}
		for _, article := range set.Data {
			for _, paragraph := range article.Paragraphs {
				for _, span := range text.Sentences(paragraph.Context) {
					sentences = append(sentences, span.In(paragraph.Context))
				}
			}
		}
		return sentences
	}
	refused := func(tag string, sentences []string) (share float64) {
		for _, sentence := range sentences {
			if language.Check(tag, sentence) != nil {
				share += 1 / float64(len(sentences))
			}
		}
		return share
	}
	for _, tag := range strings.Fields("en de zh es ro tr ru ar el hi th vi") {
		t.Run(tag, func(t *testing.T) {
			own, english := refused(tag, sentencesOf(t, tag)), refused(tag, sentencesOf(t, "en")[:300])
			if t.Logf("refused %.4f of its own sentences, and %.2f of English ones", own, english); own > 0.002 || tag != "en" && english < 0.75 {
				t.Fail()
			}
			for sentences, n := sentencesOf(t, tag), 20; n < len(sentences); n += n / 4 {
				if got := language.Detect(strings.Join(sentences[:n], " ")); got != tag {
					t.Errorf("%d sentences are in %q", n, got)
				}
			}
		})
	}
}
