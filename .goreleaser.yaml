version: 2
project_name: compendium

before:
  hooks:
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish powershell; do CGO_ENABLED=0 go run ./cmd/compendium completion $shell > completions/compendium.$shell; done'

builds:
  - main: ./cmd/compendium
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X compendium/contracts.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files: [README.md, CHANGELOG.md, LICENSE, .env.example, docs, completions/*]
    format_overrides:
      - goos: windows
        formats: [zip]

changelog:
  disable: true

# The project has no host to publish to; the archives are left in dist/.
release:
  disable: true
