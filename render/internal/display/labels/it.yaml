report: Rapporto di ricerca
contents: Indice
search: Cerca
document: Documento
filter: Filtra
states:
  not_stated: Non indicato
  not_examined: Non esaminato
  failed: Verifica non superata
  corrected: Modificato a mano
  confirmed: Confermato a mano
  not_checked: Non controllato
no_results: Nessun risultato
close: Chiudi
theme: Chiaro o scuro
overview: Panoramica
findings: Risultati
quotes: Citazioni
sources: Fonti
methodology: Metodo
guiding_questions: Domande guida
key_terms: Termini chiave
interpretation: Interpretazione
verified: Verificato
unconfirmed: Non confermato
draft: Bozza
edited: Modificato a mano
map: Che cosa poggia su che cosa
cited_in: Citato in
open_passage: Apri nella fonte
page: p. %d
accessed: Consultato
review_after: Da rivedere dopo
extractive: Rapporto estrattivo
unconfirmed_note: "Non è stato possibile leggerne le fonti: queste affermazioni non hanno citazioni e non entrano in alcuna sintesi."
unchecked_note: Questo rapporto non contiene citazioni. Le affermazioni rimandano a fonti, ma non risulta alcuna verifica.
answer: Risposta
quoted: Citato
unchecked: Non controllato
not_found: Non trovato
not_seen: Assente nei passi visti
judgement: Parere di chi scrive
calculation: Calcolo
disagreement: Le fonti discordano
status: Stato
preprint: Preprint
version: Versione citata
correction: Correzione
ocr: Letto con OCR
from_picture: Letto da un’immagine
working_notes: Note di lavoro
loading: Caricamento…
more: Mostra altri
not_found_note: Nelle fonti lette non è stata trovata risposta a queste domande.
not_seen_note: Nei passi visti non è stata trovata risposta a queste domande. Il resto dei documenti potrebbe contenerla.
extractive_note: "Nessun modello è intervenuto: ogni risultato è una citazione. «Citato» significa che compare parola per parola nella fonte, non che sia vero."
verified_note: «Verificato» significa che ogni affermazione è stata confrontata con citazioni tratte da una copia salvata della fonte, non che la fonte abbia ragione.
trace_note: "Un numero come %s rimanda al risultato che contiene le citazioni."
