api: chat
endpoint: http://127.0.0.1:8080/v1
endpoint_env: COMPENDIUM_LOCAL_URL
key_env: COMPENDIUM_LOCAL_KEY
model: default
model_env: COMPENDIUM_LOCAL_MODEL
search:
  backend: searxng
  url_env: SEARXNG_URL
limits:
  parallel_sections: 2
  shared_context: true
