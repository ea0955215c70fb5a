package figure

import (
	"strings"
	"sync"
)

// numberWords are the words that stand for numbers, in lower case.
type numberWords struct {
	cardinals, ordinals  map[string]int     // English
	foreign              map[string]int     // of other languages, and Roman
	loose                map[string]float64 // count in evidence, but are not demanded of it
	scales, scaleLetters map[string]int     // to powers of ten
	months               map[string]int
	han                  map[rune]int
}

//nolint:misspell // The words are of many languages.
var lexicon = sync.OnceValue(func() numberWords {
	w := numberWords{
		cardinals: series(0, 1, "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"),
		ordinals:  series(1, 1, "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"),
		foreign: series(2, 1, "zwei,deux,dos,ii drei,trois,tres,iii vier,quatre,cuatro,iv fünf,cinq,cinco sechs,seis,vi "+
			"sieben,siete,vii acht,huit,ocho,viii neun,neuf,nueve,ix zehn,dix,diez elf,onze,xi zwölf,douze,doce,xii"),
		loose: map[string]float64{
			"half": 0.5, "halved": 0.5, "quarter": 0.25, "thrice": 3, "quadruple": 4, "quadrupled": 4, "once": 1, "single": 1, "twice": 2, "both": 2, "pair": 2,
			"couple": 2, "double": 2, "doubled": 2, "doubling": 2, "triple": 3, "tripled": 3, "trio": 3, "decade": 10, "dozen": 12, "century": 100,
		},
		scales: series(2, 1, "hundred,hundert "+
			"thousand,tausend,tsd,milliers,mille,mila,mil,duizend,tusen,tusind,tuhatta,tys,tysiące,tysięcy,tisíc,ezer,ribu,nghìn,тыс,тысяч,тысяча,тысячи,тис,тисяч,χιλιάδες,ألف,آلاف,אלף,हज़ार,हजार,千,천 "+
			"万,萬,만 lakh,lakhs,lac,लाख "+
			"million,millionen,millions,millón,millones,milhão,milhões,milione,milioni,miljoen,miljon,miljoner,millioner,miljoonaa,milion,miliony,milionów,"+
			"milionů,milioane,millió,milyon,juta,triệu,mio,mln,млн,миллион,миллиона,миллионов,мільйон,мільйони,мільйонів,εκατομμύρια,مليون,ملايين,מיליון "+
			"crore,crores,करोड़ 亿,億,억 "+
			"billion,bn,milliarde,milliarden,milliard,milliards,milliarder,miliardo,miliardi,bilhão,bilhões,miljard,miljarder,miljardia,miliard,miliardy,"+
			"miliardów,miliarde,milliárd,milyar,miliar,tỷ,mrd,mld,млрд,миллиард,миллиарда,миллиардов,мільярд,мільярди,мільярдів,δισεκατομμύρια,مليار,מיליארד,अरब "+
			"- - trillion,tn,billionen,billón,billones,biljoen,trilhão,trilhões,trilyon,triliun,трлн,триллион,триллиона,триллионов,تريليون,兆,조"),
		scaleLetters: map[string]int{"k": 3, "bin": 3, "m": 6, "mn": 6, "mm": 6, "b": 9, "t": 12},
		months: series(1, 1, "january,jan,januar,janvier,enero february,feb,februar,février,febrero march,mar,märz,mars,marzo "+
			"april,apr,avril,abril may,mai,mayo june,jun,juni,juin,junio july,jul,juli,juillet,julio august,aug,août,agosto "+
			"september,sep,sept,septembre,septiembre october,oct,oktober,octobre,octubre november,nov,novembre,noviembre "+
			"december,dec,dezember,décembre,diciembre"),
		han: map[rune]int{
			'〇': 0, '零': 0, '一': 1, '二': 2, '两': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9, '十': 10, '百': 100, '千': 1000,
			'백': 100, '천': 1000,
		},
	}
	for word, value := range series(20, 10, "twenty thirty forty fifty sixty seventy eighty ninety") {
		w.cardinals[word] = value
	}
	return w
})

// series numbers groups of words from first. Spaces part groups, and commas part synonyms.
func series(first, step int, groups string) map[string]int {
	words := map[string]int{}
	for i, group := range strings.Fields(groups) {
		for word := range strings.SplitSeq(group, ",") {
			words[word] = first + i*step
		}
	}
	return words
}
