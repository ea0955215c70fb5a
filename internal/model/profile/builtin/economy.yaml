extends: production
model: gpt-6-luna
