package language_test

import (
	"testing"

	"compendium/internal/language"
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
