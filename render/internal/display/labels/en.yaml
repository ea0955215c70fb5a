report: Research report
contents: Contents
search: Search
document: Document
filter: Filter
states:
  not_stated: Not stated
  not_examined: Not examined
  failed: Failed its check
  corrected: Corrected by hand
  confirmed: Confirmed by hand
  not_checked: Not checked
no_results: Nothing found
close: Close
theme: Light or dark
overview: Overview
findings: Findings
quotes: Quotes
sources: Sources
methodology: Method
guiding_questions: Guiding questions
key_terms: Key terms
interpretation: Interpretation
verified: Verified
unconfirmed: Unconfirmed
draft: Draft
edited: Edited by hand
map: What rests on what
cited_in: Cited in
open_passage: Open in the source
page: p. %d
accessed: Accessed
review_after: Review after
extractive: Extractive report
unconfirmed_note: Their sources could not be read, so these claims have no quote and are left out of the summaries.
unchecked_note: This report holds no quotes. Its claims cite sources, but carry no record of a check against them.
answer: Answer
quoted: Quoted
unchecked: Not checked
not_found: Not found
not_seen: Not in the passages seen
judgement: Writer’s view
calculation: Calculation
disagreement: Sources disagree
status: Status
preprint: Preprint
version: Quoted version
correction: Correction
ocr: Read by OCR
from_picture: Read from a picture
working_notes: Working notes
loading: Loading…
more: Show more
not_found_note: No answer to these was found in the sources that were read.
not_seen_note: No answer to these was found in the passages seen. The rest of the documents may have one.
extractive_note: "No model took part: every finding is a quotation. “Quoted” means that it was found word for word in its source, not that it is true."
verified_note: “Verified” means that each statement was checked against quotes cut from a saved copy of its source, not that the source is right.
trace_note: "A number such as %s leads to the finding that has the quotes."
