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
batch=$(api "/$id?wait=50")
while printf %s "$batch" | jq -e '.status == "running" or .restoring' >/dev/null; do
  batch=$(api "/$id?wait=50")
done
api "/$id/export?format=csv" -o cells.csv

# A batch is done when all its work has ended, however that went.
if ! printf %s "$batch" | jq -e '.status == "done" and .errors == {} and (.charts.done > 0 or .charts.total == 0)' >/dev/null; then
  echo "batch $id was not read whole: $(printf %s "$batch" | jq -c '{status, reason, errors, charts}')" >&2
  exit 1
fi
echo "batch $id is done"
