report: शोध रिपोर्ट
contents: विषय-सूची
search: खोजें
document: दस्तावेज़
filter: फ़िल्टर
states:
  not_stated: उल्लेख नहीं
  not_examined: देखा नहीं गया
  failed: जाँच में विफल
  corrected: हाथ से संपादित
  confirmed: हाथ से पुष्टि की गई
  not_checked: जाँचा नहीं गया
no_results: कुछ नहीं मिला
close: बंद करें
theme: हल्का या गहरा
overview: सारांश
findings: निष्कर्ष
quotes: उद्धरण
sources: स्रोत
methodology: पद्धति
guiding_questions: मार्गदर्शक प्रश्न
key_terms: मुख्य शब्द
interpretation: व्याख्या
verified: सत्यापित
unconfirmed: अपुष्ट
draft: मसौदा
edited: हाथ से संपादित
map: खंड और उनके स्रोत
cited_in: यहाँ उद्धृत
open_passage: स्रोत में खोलें
page: पृ. %d
accessed: देखने की तिथि
review_after: समीक्षा की तिथि
extractive: उद्धरण-आधारित रिपोर्ट
unconfirmed_note: इनके स्रोत पढ़े नहीं जा सके, इसलिए इन दावों का कोई उद्धरण नहीं है और ये किसी सारांश में शामिल नहीं हैं।
unchecked_note: इस रिपोर्ट में उद्धरण नहीं हैं। दावों में स्रोत दिए गए हैं, पर उनकी जाँच का कोई रिकॉर्ड नहीं है।
answer: उत्तर
quoted: उद्धृत
unchecked: जाँचा नहीं गया
not_found: नहीं मिला
not_seen: देखे गए अंशों में नहीं
judgement: लेखक की राय
calculation: गणना
disagreement: स्रोतों में मतभेद
status: स्थिति
preprint: प्रीप्रिंट
version: उद्धृत संस्करण
correction: सुधार
ocr: OCR से पढ़ा गया
from_picture: चित्र से पढ़ा गया
working_notes: कार्य टिप्पणियाँ
loading: लोड हो रहा है…
more: और दिखाएँ
not_found_note: पढ़े गए स्रोतों में इन प्रश्नों का उत्तर नहीं मिला।
not_seen_note: देखे गए अंशों में इन प्रश्नों का उत्तर नहीं मिला। दस्तावेज़ों के शेष भाग में हो सकता है।
extractive_note: "किसी मॉडल का उपयोग नहीं हुआ: हर निष्कर्ष एक उद्धरण है। “उद्धृत” का अर्थ है कि वह स्रोत में शब्दशः मिला, यह नहीं कि वह सच है।"
verified_note: “सत्यापित” का अर्थ है कि हर कथन को स्रोत की सहेजी गई प्रति के उद्धरणों से मिलाया गया, यह नहीं कि स्रोत सही है।
trace_note: "%s जैसी संख्या उस निष्कर्ष तक ले जाती है जिसमें उद्धरण हैं।"
