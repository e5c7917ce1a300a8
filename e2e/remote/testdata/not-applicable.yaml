# The MCP conformance scenarios, or single checks of one, that do not apply to traybridge.
server:
  # They call tools and resources that only the suite's own example server has.
  - tools-call-simple-text
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-error
  - tools-call-with-progress
  - json-schema-2020-12
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - http-custom-header-server-validation
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel

  # traybridge offers no prompts, completions, log messages or subscriptions.
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - caching:sep-2549-prompts-list-caching-hints
  - completion-complete
  - logging-set-level
  - tools-call-with-logging
  - resources-subscribe
  - resources-unsubscribe

  # traybridge asks nothing of the client: no sampling, elicitation or roots.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - input-required-result-basic-elicitation
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-request-state
  - input-required-result-multiple-input-requests
  - input-required-result-multi-round
  - input-required-result-missing-input-response
  - input-required-result-non-tool-request
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-capability-check
  - input-required-result-ignore-extra-params

  # This one applies, as a recommendation: mcp-go names an unknown resource in the error's message, not in its data.
  - sep-2164-resource-not-found:sep-2164-data-uri
