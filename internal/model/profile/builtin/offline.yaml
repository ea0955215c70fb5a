api: none
limits:
  context_tokens: 1000000
