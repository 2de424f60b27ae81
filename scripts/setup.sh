#!/bin/sh
# Installs the dependencies if they are missing or stale, and builds. It prints nothing on stdout.
set -eu
cd "$(dirname "$0")/.."
if [ ! -f node_modules/.package-lock.json ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
  echo "Installing dependencies with npm ci" >&2
  npm ci --ignore-scripts --include=dev >&2
fi
TURBO_TELEMETRY_DISABLED=1 npx turbo run build --output-logs=errors-only >&2
