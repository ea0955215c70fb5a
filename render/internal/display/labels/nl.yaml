report: Onderzoeksrapport
contents: Inhoud
search: Zoeken
document: Document
filter: Filteren
states:
  not_stated: Niet vermeld
  not_examined: Niet onderzocht
  failed: Controle niet doorstaan
  corrected: Met de hand bewerkt
  confirmed: Met de hand bevestigd
  not_checked: Niet nagegaan
no_results: Niets gevonden
close: Sluiten
theme: Licht of donker
overview: Overzicht
findings: Bevindingen
quotes: Citaten
sources: Bronnen
methodology: Werkwijze
guiding_questions: Leidende vragen
key_terms: Kernbegrippen
interpretation: Interpretatie
verified: Gecontroleerd
unconfirmed: Onbevestigd
draft: Concept
edited: Met de hand bewerkt
map: Wat waarop berust
cited_in: Aangehaald in
open_passage: Openen in de bron
page: p. %d
accessed: Geraadpleegd
review_after: Herzien na
extractive: Extractief rapport
unconfirmed_note: De bronnen waren niet te lezen. Deze beweringen hebben daarom geen citaat en staan in geen enkele samenvatting.
unchecked_note: Dit rapport bevat geen citaten. De beweringen noemen bronnen, maar een controle is niet vastgelegd.
answer: Antwoord
quoted: Geciteerd
unchecked: Niet nagegaan
not_found: Niet gevonden
not_seen: Niet in de bekeken passages
judgement: Oordeel van de schrijver
calculation: Berekening
disagreement: Bronnen spreken elkaar tegen
status: Status
preprint: Preprint
version: Geciteerde versie
correction: Correctie
ocr: Met OCR gelezen
from_picture: Afgelezen van een afbeelding
working_notes: Werknotities
loading: Laden…
more: Meer tonen
not_found_note: Hierop is in de gelezen bronnen geen antwoord gevonden.
not_seen_note: Hierop is in de bekeken passages geen antwoord gevonden. De rest van de documenten kan er een bevatten.
extractive_note: "Er kwam geen model aan te pas: elke bevinding is een citaat. ‘Geciteerd’ betekent dat het letterlijk in de bron staat, niet dat het waar is."
verified_note: ‘Gecontroleerd’ betekent dat elke bewering is vergeleken met citaten uit een bewaarde kopie van de bron, niet dat de bron gelijk heeft.
trace_note: "Een nummer als %s verwijst naar de bevinding met de citaten."
