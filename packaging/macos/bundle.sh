#!/bin/sh
# bundle.sh VERSION FOLDER builds FOLDER/traybridge.app for Apple silicon and Intel.
# It needs a Mac with the command line tools, because the tray is built with cgo.
set -eu
version=${1:?usage: bundle.sh VERSION FOLDER}
version=${version#v}
mkdir -p "${2:?usage: bundle.sh VERSION FOLDER}"
app=$(cd "$2" && pwd)/traybridge.app
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

rm -rf "$app"
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources" "$work/traybridge.iconset"

for arch in arm64 amd64; do
	CGO_ENABLED=1 GOOS=darwin GOARCH=$arch MACOSX_DEPLOYMENT_TARGET=13.0 go build -trimpath \
		-ldflags "-s -w -X traybridge/internal/version.Version=$version" -o "$work/$arch/" ./cmd/...
done
for program in traybridge mcp-shim; do
	lipo -create -output "$app/Contents/MacOS/$program" "$work/arm64/$program" "$work/amd64/$program"
done

for size in 16 32 128 256 512; do
	sips -z $size $size packaging/icons/traybridge-512.png --out "$work/traybridge.iconset/icon_${size}x$size.png" >/dev/null
done
iconutil -c icns -o "$app/Contents/Resources/traybridge.icns" "$work/traybridge.iconset"

# A bundle's version is numbers only.
sed "s/@VERSION@/${version%%[-+]*}/" packaging/macos/Info.plist >"$app/Contents/Info.plist"
plutil -lint "$app/Contents/Info.plist"

# Apple silicon runs nothing unsigned. What is nested is signed first.
codesign --force --sign - "$app/Contents/MacOS/mcp-shim"
codesign --force --sign - "$app"
