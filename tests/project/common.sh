# shellcheck shell=bash
# Shared by the tests of the project as a whole. CTest sets SOURCE, BUILD and CC.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    exit 1
}
