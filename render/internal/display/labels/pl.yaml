report: Raport badawczy
contents: Spis treści
search: Szukaj
document: Dokument
filter: Filtruj
states:
  not_stated: Nie podano
  not_examined: Nie zbadano
  failed: Nie przeszło weryfikacji
  corrected: Edytowane ręcznie
  confirmed: Potwierdzone ręcznie
  not_checked: Nie sprawdzono
no_results: Nic nie znaleziono
close: Zamknij
theme: Jasny lub ciemny
overview: Przegląd
findings: Ustalenia
quotes: Cytaty
sources: Źródła
methodology: Metoda
guiding_questions: Pytania przewodnie
key_terms: Kluczowe pojęcia
interpretation: Interpretacja
verified: Zweryfikowane
unconfirmed: Niepotwierdzone
draft: Wersja robocza
edited: Edytowane ręcznie
map: Co na czym się opiera
cited_in: Cytowane w
open_passage: Otwórz w źródle
page: s. %d
accessed: Dostęp
review_after: Do przeglądu po
extractive: Raport ekstrakcyjny
unconfirmed_note: Nie udało się odczytać źródeł, więc te twierdzenia nie mają cytatów i nie wchodzą do żadnego podsumowania.
unchecked_note: Ten raport nie zawiera cytatów. Twierdzenia wskazują źródła, ale brak zapisu ich sprawdzenia.
answer: Odpowiedź
quoted: Zacytowano
unchecked: Nie sprawdzono
not_found: Nie znaleziono
not_seen: Brak w przejrzanych fragmentach
judgement: Ocena autora
calculation: Obliczenie
disagreement: Źródła są sprzeczne
status: Status
preprint: Preprint
version: Cytowana wersja
correction: Korekta
ocr: Odczytano przez OCR
from_picture: Odczytano z obrazu
working_notes: Notatki robocze
loading: Wczytywanie…
more: Pokaż więcej
not_found_note: W przeczytanych źródłach nie znaleziono odpowiedzi na te pytania.
not_seen_note: W przejrzanych fragmentach nie znaleziono odpowiedzi na te pytania. Może ją zawierać reszta dokumentów.
extractive_note: "Nie użyto żadnego modelu: każde ustalenie jest cytatem. „Zacytowano” oznacza, że występuje ono dosłownie w źródle, a nie że jest prawdziwe."
verified_note: „Zweryfikowane” oznacza, że każde stwierdzenie porównano z cytatami z zapisanej kopii źródła, a nie że źródło ma rację.
trace_note: "Numer taki jak %s odsyła do ustalenia, które zawiera cytaty."
