report: Relatório de pesquisa
contents: Sumário
search: Pesquisar
no_results: Nada encontrado
close: Fechar
theme: Claro ou escuro
overview: Visão geral
findings: Constatações
quotes: Citações
sources: Fontes
methodology: Método
open_questions: Questões em aberto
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
extractive_note: "Nenhum modelo participou: cada constatação é uma citação. “Verificado” significa que consta palavra por palavra da fonte, não que seja verdadeira."
verified_note: “Verificado” significa que a afirmação foi confrontada com citações de uma cópia guardada da fonte.
unconfirmed_note: Não foi possível ler as fontes, por isso estas afirmações não têm citação nem entram em nenhum resumo.
unchecked_note: Este relatório não contém citações. As afirmações remetem a fontes, mas não consta que tenham sido verificadas.
