# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# What the tests in shell share. They run in a temporary folder, and leave output in its file `log`.
set -euo pipefail

# shellcheck disable=SC2034  # the tests use it
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
: >log

fail() { cat log; echo "${0##*/}: $*" >&2; exit 1; }

# says TEXTS...: however the output's lines are broken.
says() {
  local text
  for text; do grep -qF -- "$text" <(tr -s ' \n' ' ' <log) || fail "the output lacks '$text'"; done
}

# exits_with CODE COMMAND...
exits_with() {
  local code=0
  "${@:2}" >log 2>&1 || code=$?
  [ "$code" = "$1" ] || fail "${*:2} exited with $code"
}
