report: Relatório de pesquisa
contents: Sumário
search: Pesquisar
document: Documento
filter: Filtrar
states:
  not_stated: Não consta
  not_examined: Não examinado
  failed: Não passou na verificação
  corrected: Editado à mão
  confirmed: Confirmado à mão
  not_checked: Não conferido
no_results: Nada encontrado
close: Fechar
theme: Claro ou escuro
overview: Visão geral
findings: Constatações
quotes: Citações
sources: Fontes
methodology: Método
guiding_questions: Perguntas orientadoras
key_terms: Termos-chave
interpretation: Interpretação
verified: Verificado
unconfirmed: Não confirmado
draft: Rascunho
edited: Editado à mão
map: O que se apoia em quê
cited_in: Citado em
open_passage: Abrir na fonte
page: p. %d
accessed: Consultado em
review_after: Rever após
extractive: Relatório extrativo
unconfirmed_note: Não foi possível ler as fontes, por isso estas afirmações não têm citação nem entram em nenhum resumo.
unchecked_note: Este relatório não contém citações. As afirmações remetem a fontes, mas não consta que tenham sido verificadas.
answer: Resposta
quoted: Citado
unchecked: Não conferido
not_found: Não encontrado
not_seen: Não consta dos trechos vistos
judgement: Opinião do redator
calculation: Cálculo
disagreement: As fontes divergem
status: Estado
preprint: Pré-publicação
version: Versão citada
correction: Correção
ocr: Lido por OCR
from_picture: Lido de uma imagem
working_notes: Notas de trabalho
loading: Carregando…
more: Mostrar mais
not_found_note: Não se encontrou resposta a estas perguntas nas fontes lidas.
not_seen_note: Não se encontrou resposta a estas perguntas nos trechos vistos. O resto dos documentos pode contê-la.
extractive_note: "Nenhum modelo participou: cada achado é uma citação. “Citado” significa que consta literalmente da fonte, não que seja verdadeiro."
verified_note: “Verificado” significa que cada afirmação foi comparada com citações tiradas de uma cópia salva da fonte, não que a fonte esteja certa.
trace_note: "Um número como %s remete à constatação que contém as citações."
