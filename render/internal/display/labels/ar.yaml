report: تقرير بحثي
contents: المحتويات
search: بحث
no_results: لا توجد نتائج
close: إغلاق
theme: فاتح أو داكن
overview: نظرة عامة
findings: النتائج
quotes: الاقتباسات
sources: المصادر
methodology: المنهج
open_questions: أسئلة مفتوحة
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
extractive_note: "لم يُستخدم أي نموذج: كل نتيجة اقتباس. «تم التحقق» تعني أنه ورد حرفيًا في مصدره، لا أنه صحيح."
verified_note: «تم التحقق» تعني أن الادعاء قورن باقتباسات من نسخة محفوظة من مصدره.
unconfirmed_note: تعذّرت قراءة مصادرها، فلا اقتباس لهذه الادعاءات ولا تدخل في أي ملخص.
unchecked_note: لا يتضمن هذا التقرير اقتباسات. تحيل ادعاءاته إلى مصادر دون سجل للتحقق منها.
