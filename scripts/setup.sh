#!/bin/sh
# Installs what is missing and builds, from any folder.
exec node "$(dirname "$0")/setup.mjs"
