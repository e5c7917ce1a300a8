# A tag such as v1.2.3 makes a draft release. Run by hand, it only builds the files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  VERSION: ${{ github.ref_type == 'tag' && github.ref_name || 'v0.0.0' }}

jobs:
  test:
    uses: ./.github/workflows/test.yml

  linux-and-windows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.27"
      - run: make dist VERSION="${VERSION#v}"
      - name: Install the deb and answer a question through it
        run: |
          sudo dpkg --install dist/*_amd64.deb
          sh packaging/smoke.sh
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: dist/traybridge*

  # The menu bar icon needs cgo, so the app is built on a Mac.
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.27"
      - name: Build the app
        run: |
          mkdir dist
          sh packaging/macos/bundle.sh "${VERSION#v}" dist
          ditto -c -k --keepParent dist/traybridge.app "dist/traybridge_${VERSION#v}_macos_universal.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.zip

  publish:
    if: github.ref_type == 'tag'
    needs: [test, linux-and-windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum traybridge* >SHA256SUMS
      - run: gh release create "$VERSION" --draft --verify-tag --generate-notes traybridge* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
