version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    errcheck:
      # Closing what was only read, and printing, have no failure worth handling.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        # Method expressions such as (*stage).plan put the receiver first.
        - name: context-as-argument
          arguments: [{allow-types-before: "*stage,*testing.T,testing.TB"}]
    # Imports run one way: cmd → root → internal/run → workflows → activities → everything else.
    depguard:
      rules:
        root-is-for-cmd:
          files: ["**/activities/**", "**/workflows/**", "**/internal/**", "!**/internal/mcp/mcpresearch/**", "!**/internal/webui/**", "**/audit/**", "**/contracts/**", "**/ledger/**",
                  "**/library/**", "**/okf/**", "**/pricing/**", "**/render/**", "**/search/**", "**/wiki/**"]
          deny:
            - {pkg: "compendium$", desc: only commands and servers import the root package}
        workflows-are-for-the-root:
          files: ["**/activities/**", "**/cmd/**"]
          deny:
            - {pkg: compendium/workflows, desc: only the root package starts workflows}
        below-activities:
          files: ["**/internal/**", "!**/internal/engine/**", "!**/internal/run/**", "**/audit/**", "**/contracts/**", "**/ledger/**",
                  "**/library/**", "**/okf/**", "**/pricing/**", "**/render/**", "**/search/**", "**/wiki/**"]
          deny:
            - {pkg: compendium/workflows, desc: workflows stand above this package}
            - {pkg: compendium/activities, desc: activities stand above this package}
            - {pkg: compendium/internal/engine, desc: only internal/run starts Temporal}
            - {pkg: go.temporal.io, desc: "only internal/run, workflows, activities and internal/engine import Temporal"}
        commands-use-the-root:
          files: ["**/cmd/**"]
          deny:
            - {pkg: go.temporal.io, desc: commands reach Temporal through the root package}
            - {pkg: compendium/activities, desc: commands reach activities through the root package}
        one-server:
          files: ["$all", "!**/internal/engine/**"]
          deny:
            - {pkg: go.temporal.io/server, desc: only internal/engine links the server}
        contracts-at-the-bottom:
          files: ["**/contracts/**", "!$test"]
          deny:
            - {pkg: compendium/, desc: contracts imports nothing of ours}
        audit-needs-no-model:
          files: ["**/audit/**"]
          deny:
            - {pkg: compendium/internal/model/profile, desc: it would bring every model's SDK into a program that only checks quotes}
        okf-at-the-bottom:
          list-mode: lax
          files: ["**/okf/**", "!$test"]
          allow: [compendium/okf, compendium/internal/base/disk, compendium/internal/base/git, compendium/internal/base/markdown, compendium/internal/base/text, compendium/internal/base/cores, compendium/internal/base/retry]
          deny:
            - {pkg: compendium/, desc: okf knows nothing of research}
        stand-in-is-for-tests:
          files: ["$all", "!$test", "!**/cmd/bench/**", "!**/internal/model/modeltest/**"]
          deny:
            - {pkg: compendium/internal/testenv/fakeprovider, desc: the shipped binary never contains the stand-in}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
