report: Rapporto di ricerca
contents: Indice
search: Cerca
no_results: Nessun risultato
close: Chiudi
theme: Chiaro o scuro
overview: Panoramica
findings: Risultati
quotes: Citazioni
sources: Fonti
methodology: Metodo
open_questions: Questioni aperte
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
extractive_note: "Non è intervenuto alcun modello: ogni risultato è una citazione. «Verificato» significa che compare parola per parola nella fonte, non che sia vero."
verified_note: «Verificato» significa che l’affermazione è stata confrontata con citazioni tratte da una copia salvata della fonte.
unconfirmed_note: "Non è stato possibile leggerne le fonti: queste affermazioni non hanno citazioni e non entrano in alcuna sintesi."
unchecked_note: Questo rapporto non contiene citazioni. Le affermazioni rimandano a fonti, ma non risulta alcuna verifica.
