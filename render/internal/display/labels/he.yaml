report: דוח מחקר
contents: תוכן העניינים
search: חיפוש
document: מסמך
filter: סינון
states:
  not_stated: לא צוין
  not_examined: לא נבחן
  failed: לא עבר את הבדיקה
  corrected: נערך ידנית
  confirmed: אושר ידנית
  not_checked: לא נבדק
no_results: לא נמצא דבר
close: סגירה
theme: בהיר או כהה
overview: סקירה
findings: ממצאים
quotes: ציטוטים
sources: מקורות
methodology: שיטה
guiding_questions: שאלות מנחות
key_terms: מונחי מפתח
interpretation: פרשנות
verified: אומת
unconfirmed: לא אושר
draft: טיוטה
edited: נערך ידנית
map: מה נשען על מה
cited_in: מצוטט בתוך
open_passage: פתיחה במקור
page: עמ׳ %d
accessed: תאריך גישה
review_after: לבדיקה אחרי
extractive: דוח ציטוטים
unconfirmed_note: לא ניתן היה לקרוא את המקורות, ולכן לטענות אלה אין ציטוט והן אינן נכללות בשום סיכום.
unchecked_note: בדוח זה אין ציטוטים. הטענות מפנות למקורות, אך אין תיעוד לבדיקתן.
answer: תשובה
quoted: מצוטט
unchecked: לא נבדק
not_found: לא נמצא
not_seen: לא בקטעים שנבחנו
judgement: דעת הכותב
calculation: חישוב
disagreement: המקורות חלוקים
status: סטטוס
preprint: טרום־פרסום
version: הגרסה המצוטטת
correction: תיקון
ocr: נקרא בזיהוי תווים
from_picture: נקרא מתוך תמונה
working_notes: הערות עבודה
loading: בטעינה…
more: הצגת עוד
not_found_note: במקורות שנקראו לא נמצאה תשובה לשאלות אלה.
not_seen_note: בקטעים שנבחנו לא נמצאה תשובה לשאלות אלה. ייתכן שהיא בשאר המסמכים.
extractive_note: "שום מודל לא השתתף: כל ממצא הוא ציטוט. „מצוטט” פירושו שהוא מופיע מילה במילה במקור, לא שהוא נכון."
verified_note: „אומת” פירושו שכל טענה הושוותה לציטוטים מעותק שמור של המקור, לא שהמקור צודק.
trace_note: "מספר כגון %s מפנה לממצא שבו הציטוטים."
