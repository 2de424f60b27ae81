#!/bin/sh
# Sets up a fresh machine and runs the tests. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/.."
sh scripts/need.sh Redis "command -v redis-server || command -v valkey-server" redis-server valkey redis
sh scripts/need.sh "fonts to draw charts with" \
  "[ \"\$(uname)\" = Darwin ] || { fc-list | grep -q DejaVu && fc-list | grep -q Liberation; }" \
  "fontconfig fonts-dejavu-core fonts-liberation" "fontconfig dejavu-sans-fonts liberation-fonts" fontconfig
sh scripts/setup.sh
exec npx vitest run "$@"
