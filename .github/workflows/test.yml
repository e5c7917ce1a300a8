name: Test

on:
  pull_request:
  push:
    branches: [main, dev]
  workflow_call:

permissions:
  contents: read

jobs:
  # Everything, with a real desktop and browser. In Debian, because Ubuntu's Chromium is a snap.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: golang:1.27-bookworm
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
      - name: Let go build read the checkout, which another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # The packages' own tests, then a question through the built programs.
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.27"
      - run: go vet ./...
      - run: go list ./... | grep -v /e2e | xargs go test
      - run: go install ./cmd/...
      - run: sh packaging/smoke.sh
