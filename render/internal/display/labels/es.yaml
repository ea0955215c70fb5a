report: Informe de investigación
contents: Índice
search: Buscar
no_results: Sin resultados
close: Cerrar
theme: Claro u oscuro
overview: Resumen
findings: Hallazgos
quotes: Citas
sources: Fuentes
methodology: Método
open_questions: Preguntas abiertas
guiding_questions: Preguntas guía
key_terms: Términos clave
interpretation: Interpretación
verified: Verificado
unconfirmed: Sin confirmar
draft: Borrador
edited: Editado a mano
map: Qué se apoya en qué
cited_in: Citado en
open_passage: Abrir en la fuente
page: p. %d
accessed: Consultado
review_after: Revisar después de
extractive: Informe extractivo
extractive_note: "No intervino ningún modelo: cada hallazgo es una cita. «Verificado» significa que aparece palabra por palabra en su fuente, no que sea cierto."
verified_note: «Verificado» significa que la afirmación se contrastó con citas tomadas de una copia guardada de su fuente.
unconfirmed_note: No se pudieron leer sus fuentes, por lo que estas afirmaciones no tienen cita ni entran en ningún resumen.
unchecked_note: Este informe no contiene citas textuales. Sus afirmaciones remiten a fuentes, pero no consta que se hayan contrastado.
