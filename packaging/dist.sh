#!/bin/sh
# Builds the release files into dist/: an archive for each target, deb and rpm for Linux, and SHA256SUMS.
# Usage, from the project's root: sh packaging/dist.sh VERSION OS/ARCH...
set -eu
umask 022

# Run by version, so that its many dependencies stay out of go.mod.
nfpm=github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.49.1

version=$1
shift
root=$PWD
dist=$root/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf "$dist"
mkdir "$dist" "$work/completions"

build() { # OS ARCH FOLDER
  CGO_ENABLED=0 GOOS=$1 GOARCH=$2 go build -trimpath \
    -ldflags "-s -w -X traybridge/internal/version.Version=$version" -o "$3/" ./cmd/...
}

# Completions come from a program that runs here, in English and with none of the builder's settings.
build "$(go env GOHOSTOS)" "$(go env GOHOSTARCH)" "$work/host"
for shell in bash zsh fish powershell; do
  LC_ALL=C TRAYBRIDGE_HOME=$work/home "$work/host/traybridge" completion $shell >"$work/completions/traybridge.$shell"
done
mv "$work/completions/traybridge.powershell" "$work/completions/traybridge.ps1"

icon() { # FILE SIZE-FOLDER
  mkdir -p "$stage/share/icons/hicolor/$2/apps"
  cp "packaging/icons/$1" "$stage/share/icons/hicolor/$2/apps/traybridge.${1##*.}"
}

for target; do
  os=${target%/*} arch=${target#*/}
  name=traybridge_${version}_${os}_$arch
  stage=$work/$name
  echo "$name"
  build "$os" "$arch" "$stage"
  cp -R README.md LICENSE docs "$work/completions" "$stage"
  rm -f "$stage"/docs/*.mk
  if [ "$os" = windows ]; then
    (cd "$work" && zip -qrX "$dist/$name.zip" "$name")
    continue
  fi
  mkdir -p "$stage/share/applications"
  cp packaging/linux/traybridge.desktop "$stage/share/applications"
  icon traybridge.svg scalable
  icon traybridge-64.png 64x64
  icon traybridge-512.png 512x512
  tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" "$name"
  for packager in deb rpm; do
    # nfpm itself is built for this machine, so the target does not go by the name GOARCH.
    (cd "$stage" && VERSION=$version ARCH=$arch go run "$nfpm" package \
      --config "$root/packaging/linux/nfpm.yaml" --packager $packager --target "$dist" >/dev/null)
  done
done

(cd "$dist" && sha256sum -- * >"$work/SHA256SUMS")
mv "$work/SHA256SUMS" "$dist"
cat "$dist/SHA256SUMS"
