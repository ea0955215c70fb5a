report: تقرير بحثي
contents: المحتويات
search: بحث
document: المستند
filter: تصفية
states:
  not_stated: غير مذكور
  not_examined: لم يُفحص
  failed: لم يجتز التحقق
  corrected: عُدِّل يدويًا
  confirmed: أُكِّد يدويًا
  not_checked: لم يُفحص
no_results: لا توجد نتائج
close: إغلاق
theme: فاتح أو داكن
overview: نظرة عامة
findings: النتائج
quotes: الاقتباسات
sources: المصادر
methodology: المنهج
guiding_questions: أسئلة موجِّهة
key_terms: مصطلحات أساسية
interpretation: تفسير
verified: تم التحقق
unconfirmed: غير مؤكد
draft: مسودة
edited: عُدِّل يدويًا
map: صلة الأقسام بالمصادر
cited_in: ورد في
open_passage: فتح في المصدر
page: ص %d
accessed: تاريخ الاطلاع
review_after: يُراجع بعد
extractive: تقرير اقتباسات
unconfirmed_note: تعذّرت قراءة مصادرها، فلا اقتباس لهذه الادعاءات ولا تدخل في أي ملخص.
unchecked_note: لا يتضمن هذا التقرير اقتباسات. تحيل ادعاءاته إلى مصادر دون سجل للتحقق منها.
answer: الإجابة
quoted: مقتبس
unchecked: لم يُفحص
not_found: لم يُعثر عليه
not_seen: ليس في المقاطع التي اطُّلع عليها
judgement: رأي الكاتب
calculation: حساب
disagreement: المصادر متعارضة
status: الحالة
preprint: نسخة أولية
version: النسخة المقتبسة
correction: تصحيح
ocr: مقروء بالتعرف الضوئي
from_picture: مقروء من صورة
working_notes: ملاحظات العمل
loading: جارٍ التحميل…
more: عرض المزيد
not_found_note: لم يُعثر على إجابة عن هذه الأسئلة في المصادر التي قُرئت.
not_seen_note: لم يُعثر على إجابة عن هذه الأسئلة في المقاطع التي اطُّلع عليها. قد تكون في بقية المستندات.
extractive_note: "لم يشارك أي نموذج: كل نتيجة اقتباس. «مقتبس» تعني أن النص ورد حرفيًا في مصدره، لا أنه صحيح."
verified_note: «تم التحقق» تعني أن كل عبارة قورنت باقتباسات من نسخة محفوظة من مصدرها، لا أن المصدر على صواب.
trace_note: "يحيل رقم مثل %s إلى النتيجة التي فيها الاقتباسات."
