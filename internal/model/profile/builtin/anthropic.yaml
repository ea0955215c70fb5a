api: anthropic
endpoint: https://api.anthropic.com
endpoint_env: ANTHROPIC_BASE_URL
key_env: ANTHROPIC_API_KEY
model: claude-sonnet-5-6
search:
  backend: hosted
limits:
  context_tokens: 200000
  tool_calls: 6
  # After each search, Anthropic bills everything so far as input again.
  search_tokens: 75000
