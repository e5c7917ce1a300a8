#!/bin/sh
# Rebuilds the .syso files after a change to the icon, the manifest or the .rc file.
# Needs ImageMagick and LLVM.
set -eu
cd "$(dirname "$0")"
trap 'rm -f traybridge.ico traybridge.res' EXIT
convert ../icons/traybridge-512.png -define icon:auto-resize=64,48,32,24,16 traybridge.ico
llvm-rc -no-preprocess -fo traybridge.res traybridge.rc
llvm-cvtres /machine:x64 /timestamp:0 /out:resources_windows_amd64.syso traybridge.res
llvm-cvtres /machine:arm64 /timestamp:0 /out:resources_windows_arm64.syso traybridge.res
