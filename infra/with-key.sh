#!/bin/sh
# with-key FILE COMMAND...: runs the command with the API key in FILE, which is generated on first use.
set -eu
file=$1
shift
if [ ! -s "$file" ]; then
  fresh=$(mktemp "$file.XXXXXX")
  od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"$fresh"
  # Prometheus runs as another user. The volume, not the mode, keeps the key private.
  chmod 644 "$fresh"
  # Services start together: a link never replaces a file, so the first key stays.
  ln "$fresh" "$file" 2>/dev/null || true
  rm "$fresh"
fi
UNCHART_API_KEY=$(cat "$file")
export UNCHART_API_KEY
exec "$@"
