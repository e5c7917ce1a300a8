# Builds and tries the server image on pull requests. From main, dev or by hand it also publishes
# the image to Docker Hub, which takes the secrets DOCKERHUB_USERNAME and DOCKERHUB_TOKEN.
name: Docker

on:
  pull_request:
  push:
    branches: [main, dev]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: docker-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the image and start it with no set-up
        run: docker compose -f packaging/compose.yaml up --build --wait
      - name: Check that it needs its generated key, and is not root
        run: |
          inside() { docker compose -f packaging/compose.yaml exec -T traybridge "$@"; }
          status() {
            curl -s -o /dev/null -w '%{http_code}' -H "X-API-Key: $1" -H 'Content-Type: application/json' \
              -d '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"ci","version":"1"}}}' \
              http://127.0.0.1:8787/mcp
          }
          test "$(status wrong)" = 401
          test "$(status "$(inside traybridge remote key)")" = 200
          test "$(inside id -u)" != 0

  publish:
    if: github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          username: ${{ secrets.DOCKERHUB_USERNAME }}
          password: ${{ secrets.DOCKERHUB_TOKEN }}
      - id: meta
        uses: docker/metadata-action@v5
        with:
          images: ${{ secrets.DOCKERHUB_USERNAME }}/traybridge
          tags: |
            type=ref,event=branch
            type=sha
            type=raw,value=latest,enable={{is_default_branch}}
      - uses: docker/build-push-action@v6
        with:
          context: .
          file: packaging/Dockerfile
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ steps.meta.outputs.tags }}
          labels: ${{ steps.meta.outputs.labels }}
          cache-from: type=gha
          cache-to: type=gha,mode=max
