report: 연구 보고서
contents: 목차
search: 검색
document: 문서
filter: 필터
states:
  not_stated: 명시되지 않음
  not_examined: 검토되지 않음
  failed: 검증을 통과하지 못함
  corrected: 직접 편집됨
  confirmed: 직접 확인됨
  not_checked: 점검 안 됨
no_results: 결과 없음
close: 닫기
theme: 밝게 또는 어둡게
overview: 개요
findings: 조사 결과
quotes: 인용문
sources: 출처
methodology: 조사 방법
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
unconfirmed_note: 출처를 읽을 수 없어 이 주장들에는 인용문이 없으며 요약에도 쓰이지 않았습니다.
unchecked_note: 이 보고서에는 인용문이 없습니다. 주장에 출처는 있으나 대조한 기록은 없습니다.
answer: 답변
quoted: 인용됨
unchecked: 점검 안 됨
not_found: 찾지 못함
not_seen: 살펴본 구절에 없음
judgement: 필자의 견해
calculation: 계산
disagreement: 출처 간 불일치
status: 상태
preprint: 프리프린트
version: 인용한 판
correction: 정정
ocr: OCR로 읽음
from_picture: 그림에서 읽음
working_notes: 작업 메모
loading: 불러오는 중…
more: 더 보기
not_found_note: 읽은 출처에서 이 질문들의 답을 찾지 못했습니다.
not_seen_note: 살펴본 구절에서 이 질문들의 답을 찾지 못했습니다. 문서의 나머지 부분에 있을 수 있습니다.
extractive_note: 모델을 사용하지 않았으며 모든 결과는 인용문입니다. ‘인용됨’은 출처에 그대로 있다는 뜻이며 사실이라는 뜻은 아닙니다.
verified_note: ‘검증됨’ 표시는 각 진술을 저장된 출처 사본의 인용문과 대조했다는 뜻이며 출처가 옳다는 뜻은 아닙니다.
trace_note: "%s 같은 번호는 인용문이 실린 결과를 가리킵니다."
