#!/bin/sh
# Sets up a fresh machine and runs the tests. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/.."
sh scripts/need.sh Redis "command -v redis-server || command -v valkey-server" redis-server valkey redis
sh scripts/need.sh "fonts to draw charts with" \
  "[ \"\$(uname)\" = Darwin ] || { fc-list | grep -q DejaVu && fc-list | grep -q Liberation; }" \
  "fontconfig fonts-dejavu-core fonts-liberation" "fontconfig dejavu-sans-fonts liberation-fonts" fontconfig
sh scripts/need.sh "Chromium, to drive the review page" \
  "command -v chromium || command -v chromium-browser || command -v google-chrome || [ -d /Applications/Chromium.app ]" \
  chromium chromium "--cask chromium"
sh scripts/need.sh Prometheus "command -v prometheus && command -v promtool" prometheus golang-github-prometheus prometheus
sh scripts/need.sh pgrep "command -v pgrep" procps procps-ng proctools
sh scripts/need.sh "curl and jq, to run an example" "command -v curl && command -v jq" "curl jq" "curl jq" "curl jq"
sh scripts/setup.sh
# The S3 test needs SeaweedFS, which conda-forge has and Debian lacks.
seaweed="$PWD/node_modules/.cache/seaweedfs"
PATH="$PATH:$seaweed/bin"
command -v weed >/dev/null || micromamba create -y -q -p "$seaweed" -c conda-forge seaweedfs >/dev/null 2>&1 ||
  echo "SeaweedFS (weed) is not on PATH and micromamba could not install it, so the S3 test is skipped." >&2
exec npx vitest run "$@"
