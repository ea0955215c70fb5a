report: דוח מחקר
contents: תוכן העניינים
search: חיפוש
no_results: לא נמצא דבר
close: סגירה
theme: בהיר או כהה
overview: סקירה
findings: ממצאים
quotes: ציטוטים
sources: מקורות
methodology: שיטה
open_questions: שאלות פתוחות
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
extractive_note: "לא נעשה שימוש במודל: כל ממצא הוא ציטוט. ״אומת״ פירושו שהוא נמצא מילה במילה במקור, ולא שהוא נכון."
verified_note: ״אומת״ פירושו שהטענה נבדקה מול ציטוטים מעותק שמור של המקור.
unconfirmed_note: לא ניתן היה לקרוא את המקורות, ולכן לטענות אלה אין ציטוט והן אינן נכללות בשום סיכום.
unchecked_note: בדוח זה אין ציטוטים. הטענות מפנות למקורות, אך אין תיעוד לבדיקתן.
