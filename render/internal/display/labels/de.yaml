report: Forschungsbericht
contents: Inhalt
search: Suchen
document: Dokument
filter: Filtern
states:
  not_stated: Nicht angegeben
  not_examined: Nicht untersucht
  failed: Prüfung nicht bestanden
  corrected: Von Hand bearbeitet
  confirmed: Von Hand bestätigt
  not_checked: Nicht kontrolliert
no_results: Nichts gefunden
close: Schließen
theme: Hell oder dunkel
overview: Überblick
findings: Befunde
quotes: Zitate
sources: Quellen
methodology: Vorgehen
guiding_questions: Leitfragen
key_terms: Schlüsselbegriffe
interpretation: Einordnung
verified: Geprüft
unconfirmed: Unbestätigt
draft: Entwurf
edited: Von Hand bearbeitet
map: Was worauf beruht
cited_in: Zitiert in
open_passage: In der Quelle öffnen
page: S. %d
accessed: Abgerufen
review_after: Erneut prüfen nach
extractive: Extraktiver Bericht
unconfirmed_note: Die Quellen waren nicht lesbar. Diese Aussagen haben daher kein Zitat und fließen in keine Zusammenfassung ein.
unchecked_note: Dieser Bericht enthält keine Zitate. Seine Aussagen nennen Quellen, eine Prüfung ist aber nicht belegt.
answer: Antwort
quoted: Zitiert
unchecked: Nicht kontrolliert
not_found: Nicht gefunden
not_seen: Nicht in den gesehenen Passagen
judgement: Einschätzung
calculation: Berechnung
disagreement: Quellen widersprechen sich
status: Status
preprint: Preprint
version: Zitierte Fassung
correction: Korrektur
ocr: Per OCR gelesen
from_picture: Aus einem Bild gelesen
working_notes: Arbeitsnotizen
loading: Wird geladen…
more: Mehr anzeigen
not_found_note: Darauf fand sich in den gelesenen Quellen keine Antwort.
not_seen_note: Darauf fand sich in den gesehenen Passagen keine Antwort. Der Rest der Dokumente kann eine enthalten.
extractive_note: "Kein Modell war beteiligt: Jeder Befund ist ein Zitat. „Zitiert“ heißt, dass er wörtlich in der Quelle steht, nicht, dass er wahr ist."
verified_note: „Geprüft“ heißt, dass jede Aussage mit Zitaten aus einer gespeicherten Kopie ihrer Quelle abgeglichen wurde, nicht, dass die Quelle recht hat.
trace_note: "Eine Nummer wie %s führt zu dem Befund mit den Zitaten."
