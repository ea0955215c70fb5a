report: 연구 보고서
contents: 목차
search: 검색
no_results: 결과 없음
close: 닫기
theme: 밝게 또는 어둡게
overview: 개요
findings: 조사 결과
quotes: 인용문
sources: 출처
methodology: 조사 방법
open_questions: 남은 질문
guiding_questions: 핵심 질문
key_terms: 핵심 용어
interpretation: 해석
verified: 검증됨
unconfirmed: 미확인
draft: 초안
edited: 직접 편집됨
map: 각 절과 출처의 관계
cited_in: 인용한 곳
open_passage: 출처에서 열기
page: "%d쪽"
accessed: 열람일
review_after: 재검토 시기
extractive: 발췌형 보고서
extractive_note: 모델을 사용하지 않았습니다. 모든 결과는 인용문입니다. ‘검증됨’은 출처에 그대로 있다는 뜻이며, 사실이라는 뜻은 아닙니다.
verified_note: ‘검증됨’은 저장된 출처 사본에서 가져온 인용문과 주장을 대조했다는 뜻입니다.
unconfirmed_note: 출처를 읽을 수 없어 이 주장들에는 인용문이 없으며 요약에도 쓰이지 않았습니다.
unchecked_note: 이 보고서에는 인용문이 없습니다. 주장에 출처는 있으나 대조한 기록은 없습니다.
