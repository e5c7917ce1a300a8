# `make demo` and `make test` set up what they need. docs/contributing.md has the rest.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.DEFAULT_GOAL := build
.PHONY: build demo test tools lint bench soak fuzz

# Only the macOS tray needs cgo.
build:
	CGO_ENABLED=$(if $(filter darwin,$(shell go env GOOS)),1,0) go build -ldflags='-s -w' -o bin/ ./cmd/...

demo: build
	@TRAYBRIDGE_HOME=$$(mktemp -d) && export TRAYBRIDGE_HOME && \
	trap 'bin/traybridge stop >/dev/null; rm -rf "$$TRAYBRIDGE_HOME"' EXIT && trap 'exit 130' HUP INT TERM && \
	bin/traybridge demo

tools:
	@.ci/install-tools

# The end-to-end tests build the programs themselves, which Go's test cache cannot see.
test: tools
	go test -race -count=1 -timeout 14m ./... $(TESTFLAGS)

# Built here, because it cannot read code for a newer Go than the one that built it.
LINTER_VERSION = v2.16.0
LINTER = .tools/golangci-lint-$(LINTER_VERSION)/golangci-lint

$(LINTER):
	CGO_ENABLED=0 GOBIN=$(CURDIR)/$(@D) go install -ldflags='-s -w' -gcflags=all=-dwarf=false github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

# e2e has no file for Windows or macOS, and its libraries are slow to check.
PORTABLE = ./cmd/... ./config/... ./daemon/... ./dialogs/... ./internal/... ./packaging/...

lint: $(LINTER) node_modules
	$(LINTER) run ./...
	GOOS=windows CGO_ENABLED=0 $(LINTER) run $(PORTABLE)
	GOOS=darwin CGO_ENABLED=0 $(LINTER) run $(PORTABLE)
	npm run --silent lint

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

# The quickest and smallest tool of this kind that we know, measured in the same run.
PEER ?= $(CURDIR)/.tools/peer/node_modules/.bin/mcp-feedback-enhanced
BENCH ?= .

$(CURDIR)/.tools/peer/node_modules/.bin/mcp-feedback-enhanced:
	npm install --no-audit --no-fund --prefix .tools/peer mcp-feedback-enhanced@1.2.23

# COMPARE may name another harness, which then runs with both programs and the peer on PATH.
bench: tools build $(PEER)
	PEER=$(PEER) go test -p 1 -run '^$$' -bench '$(BENCH)' -benchtime 20x -timeout 60m ./e2e/...
	$(if $(COMPARE),PATH="$(CURDIR)/bin:$(dir $(PEER)):$$PATH" $(COMPARE))

soak:
	go test -tags soak -run TestSoak -count=1 -v -timeout 20m ./e2e/core

fuzz:
	go test -run '^$$' -fuzz FuzzSplitGroups -fuzztime 30s ./internal/question
	go test -run '^$$' -fuzz FuzzReadArguments -fuzztime 30s ./internal/tools

include $(wildcard packaging/*.mk docs/*.mk)
