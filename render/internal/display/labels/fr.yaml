report: Rapport de recherche
contents: Sommaire
search: Rechercher
document: Document
filter: Filtrer
states:
  not_stated: Non indiqué
  not_examined: Non examiné
  failed: Rejeté à la vérification
  corrected: Modifié à la main
  confirmed: Confirmé à la main
  not_checked: Non contrôlé
no_results: Aucun résultat
close: Fermer
theme: Clair ou sombre
overview: Vue d’ensemble
findings: Constats
quotes: Citations
sources: Sources
methodology: Méthode
guiding_questions: Questions directrices
key_terms: Termes clés
interpretation: Interprétation
verified: Vérifié
unconfirmed: Non confirmé
draft: Brouillon
edited: Modifié à la main
map: Ce qui repose sur quoi
cited_in: Cité dans
open_passage: Ouvrir dans la source
page: p. %d
accessed: Consulté le
review_after: À revoir après le
extractive: Rapport extractif
unconfirmed_note: "Leurs sources n’ont pas pu être lues : ces affirmations n’ont pas de citation et n’entrent dans aucun résumé."
unchecked_note: Ce rapport ne contient pas de citations. Ses affirmations renvoient à des sources, sans trace de vérification.
answer: Réponse
quoted: Cité
unchecked: Non contrôlé
not_found: Non trouvé
not_seen: Absent des passages vus
judgement: Avis du rédacteur
calculation: Calcul
disagreement: Les sources divergent
status: Statut
preprint: Prépublication
version: Version citée
correction: Correction
ocr: Lu par OCR
from_picture: Lu sur une image
working_notes: Notes de travail
loading: Chargement…
more: Afficher plus
not_found_note: Aucune réponse à ces questions n’a été trouvée dans les sources lues.
not_seen_note: Aucune réponse à ces questions n’a été trouvée dans les passages vus. Le reste des documents peut en contenir une.
extractive_note: "Aucun modèle n’est intervenu : chaque constat est une citation. « Cité » signifie qu’il figure mot pour mot dans sa source, non qu’il est vrai."
verified_note: « Vérifié » signifie que chaque affirmation a été confrontée à des citations tirées d’une copie de sa source, non que la source a raison.
trace_note: "Un numéro tel que %s renvoie au constat qui contient les citations."
