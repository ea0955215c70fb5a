api: responses
endpoint: https://api.openai.com/v1
endpoint_env: OPENAI_BASE_URL
key_env: OPENAI_API_KEY
model: gpt-6.2-sol
embedding_model: text-embedding-3-small
search:
  backend: hosted
limits:
  context_tokens: 272000
