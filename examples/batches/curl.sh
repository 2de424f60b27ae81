#!/bin/sh
# sh curl.sh FILE: reads a PDF, picture or zip as a batch, and writes cells.csv. Needs jq.
set -eu
api() {
  route=$1
  shift
  curl -sS --fail-with-body -H "Authorization: Bearer ${UNCHART_API_KEY:-}" "$@" \
    "${UNCHART_SERVER:-http://127.0.0.1:8080}/v1/batches$route"
}

id=$(api "?maxCalls=1000" -F "file=@$1" | jq -er .id)
status=running
while [ "$status" = running ]; do
  status=$(api "/$id?wait=50" | jq -er .status)
done
api "/$id/export?format=csv" -o cells.csv
echo "batch $id is $status"
