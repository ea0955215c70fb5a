report: Rapport de recherche
contents: Sommaire
search: Rechercher
no_results: Aucun résultat
close: Fermer
theme: Clair ou sombre
overview: Vue d’ensemble
findings: Constats
quotes: Citations
sources: Sources
methodology: Méthode
open_questions: Questions ouvertes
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
extractive_note: "Aucun modèle n’est intervenu : chaque constat est une citation. « Vérifié » signifie qu’elle figure mot pour mot dans sa source, non qu’elle est vraie."
verified_note: « Vérifié » signifie que l’affirmation a été confrontée à des citations tirées d’une copie enregistrée de sa source.
unconfirmed_note: "Leurs sources n’ont pas pu être lues : ces affirmations n’ont pas de citation et n’entrent dans aucun résumé."
unchecked_note: Ce rapport ne contient pas de citations. Ses affirmations renvoient à des sources, sans trace de vérification.
