#!/bin/sh
# with-wine.sh ROOT COMMAND… runs COMMAND on a throw-away X desktop, with no network
# but loopback, and with the Wine of the Debian in ROOT on PATH as `wine`.
set -eu
if [ -z "${WINE_ISOLATED:-}" ]; then
	WINE_ISOLATED=1 exec unshare --net --mount sh "$0" "$@"
fi
WINE_ROOT=$1
shift
ip link set lo up
for folder in /proc /dev /tmp "$PWD" "$(go env GOCACHE)"; do
	mkdir -p "$WINE_ROOT$folder"
	mount --rbind "$folder" "$WINE_ROOT$folder"
done

work=$(mktemp -d /tmp/wine.XXXXXX)
cat >"$work/wine" <<'END'
#!/bin/sh
exec unshare --root="$WINE_ROOT" --wd="$PWD" "/usr/bin/${0##*/}" "$@"
END
chmod +x "$work/wine"
ln -s wine "$work/wineserver"
export WINE_ROOT PATH="$work:$PATH" LANG=C.UTF-8
unset TMPDIR # with it, Debian's wineserver aborts
export WINEPREFIX="${WINEPREFIX:-$work/prefix}" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="

mkfifo "$work/display"
Xvfb -displayfd 3 -screen 0 1366x768x24 -nolisten tcp -noreset 3>"$work/display" >/dev/null 2>&1 &
xvfb=$!
trap 'set +e; wineserver --kill; wineserver --wait; kill $xvfb; rm -rf "$work"' EXIT
DISPLAY=:$(cat "$work/display")
export DISPLAY
openbox >/dev/null 2>&1 &

# Wine's own processes start here and stay, or they would hold the first test's output open.
mkdir -p "$WINEPREFIX"
wineserver --persistent >/dev/null 2>&1
wine wineboot --init >/dev/null 2>&1
"$@"
