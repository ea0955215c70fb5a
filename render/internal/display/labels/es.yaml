report: Informe de investigación
contents: Índice
search: Buscar
document: Documento
filter: Filtrar
states:
  not_stated: No consta
  not_examined: Sin examinar
  failed: No superó la comprobación
  corrected: Editado a mano
  confirmed: Confirmado a mano
  not_checked: Sin comprobar
no_results: Sin resultados
close: Cerrar
theme: Claro u oscuro
overview: Resumen
findings: Hallazgos
quotes: Citas
sources: Fuentes
methodology: Método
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
unconfirmed_note: No se pudieron leer sus fuentes, por lo que estas afirmaciones no tienen cita ni entran en ningún resumen.
unchecked_note: Este informe no contiene citas textuales. Sus afirmaciones remiten a fuentes, pero no consta que se hayan contrastado.
answer: Respuesta
quoted: Citado
unchecked: Sin comprobar
not_found: No encontrado
not_seen: No está en los pasajes vistos
judgement: Opinión del redactor
calculation: Cálculo
disagreement: Las fuentes discrepan
status: Estado
preprint: Prepublicación
version: Versión citada
correction: Corrección
ocr: Leído por OCR
from_picture: Leído de una imagen
working_notes: Notas de trabajo
loading: Cargando…
more: Mostrar más
not_found_note: No se encontró respuesta a estas preguntas en las fuentes leídas.
not_seen_note: No se encontró respuesta a estas preguntas en los pasajes vistos. El resto de los documentos puede tenerla.
extractive_note: "No intervino ningún modelo: cada hallazgo es una cita. «Citado» significa que figura literalmente en su fuente, no que sea cierto."
verified_note: «Verificado» significa que cada afirmación se cotejó con citas tomadas de una copia guardada de su fuente, no que la fuente tenga razón.
trace_note: "Un número como %s remite al hallazgo que contiene las citas."
