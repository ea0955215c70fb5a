report: Onderzoeksrapport
contents: Inhoud
search: Zoeken
no_results: Niets gevonden
close: Sluiten
theme: Licht of donker
overview: Overzicht
findings: Bevindingen
quotes: Citaten
sources: Bronnen
methodology: Werkwijze
open_questions: Open vragen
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
extractive_note: "Er is geen model gebruikt: elke bevinding is een citaat. ‘Gecontroleerd’ betekent dat het woordelijk in de bron staat, niet dat het waar is."
verified_note: ‘Gecontroleerd’ betekent dat de bewering is getoetst aan citaten uit een bewaarde kopie van de bron.
unconfirmed_note: De bronnen waren niet te lezen. Deze beweringen hebben daarom geen citaat en staan in geen enkele samenvatting.
unchecked_note: Dit rapport bevat geen citaten. De beweringen noemen bronnen, maar een controle is niet vastgelegd.
