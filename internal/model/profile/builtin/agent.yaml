api: agent
model: agent
search:
  backend: hosted
limits:
  context_tokens: 200000
