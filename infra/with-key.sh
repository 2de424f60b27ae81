#!/bin/sh
# with-key FILE COMMAND...: runs the command with an API key, and leaves it in FILE for Prometheus and Grafana.
# The key is UNCHART_API_KEY if that is set, and else the one in FILE, which is generated on first use.
set -eu
file=$1
shift

# Writes stdin to a new file beside FILE, and prints its name.
draft() {
  name=$(mktemp "$file.XXXXXX")
  cat >"$name"
  # Prometheus runs as another user. The volume, not the mode, keeps the key private.
  chmod 644 "$name"
  echo "$name"
}

if [ -z "${UNCHART_API_KEY:-}" ]; then
  if [ ! -s "$file" ]; then
    fresh=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n' | draft)
    # Services start together: a link never replaces a file, so the first key stays.
    ln "$fresh" "$file" 2>/dev/null || true
    rm "$fresh"
  fi
  UNCHART_API_KEY=$(cat "$file")
  export UNCHART_API_KEY
elif [ "$UNCHART_API_KEY" != "$(cat "$file" 2>/dev/null)" ]; then
  mv "$(printf %s "$UNCHART_API_KEY" | draft)" "$file"
fi
exec "$@"
