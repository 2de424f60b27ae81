#!/bin/sh
# need.sh WHAT CHECK APT DNF BREW: unless the CHECK command passes, installs WHAT from the system's package manager.
set -eu
if sh -c "$2" >/dev/null 2>&1; then exit 0; fi
if [ "$(id -u)" -eq 0 ]; then sudo=""; else sudo="sudo"; fi
echo "The tests need $1, which is missing: installing it with the system's package manager." >&2
# The package lists are split into words on purpose.
if command -v apt-get >/dev/null; then
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $3
elif command -v dnf >/dev/null; then
  $sudo dnf install -y $4
elif command -v brew >/dev/null; then
  brew install $5
else
  echo "No known package manager was found. Install $1 and run this again." >&2
  exit 1
fi
