#!/bin/sh
# Tries the traybridge on PATH as a new user would, in a temporary home and away from any checkout:
# sets up a client, checks every link, answers a question through the shim, and cleans up.
set -eu
home=$(mktemp -d)
cd "$home"
export HOME="$home" USERPROFILE="$home" TRAYBRIDGE_HOME="$home/traybridge" TRAYBRIDGE_POPUP=never
unset XDG_CONFIG_HOME CODEX_HOME
trap 'traybridge stop; cd /; rm -rf "$home"' EXIT

traybridge install codex --no-autostart
traybridge doctor

traybridge demo </dev/null >received &
demo=$!
while id=$(traybridge list --json | sed -n 's/^ *"id": "\(.*\)",$/\1/p') && [ -z "$id" ]; do
  kill -0 $demo
  sleep 1
done
traybridge answer "$id" "It works"
wait $demo
grep '"interactive_feedback": "It works"' received

traybridge uninstall codex
test ! -e .codex
