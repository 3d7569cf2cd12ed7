#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Holds a checked build of example/application.cpp to its result and its report.
# usage: race_example.sh COMMAND...
set -euo pipefail

code=0
output=$("$@" 2>&1) || code=$?
fail() { printf '%s\nrace_example: %s\n' "$output" "$*" >&2; exit 1; }

for text in 'add up to 4000$' '^RACE in "pull"' 'force([0-9]*, 1)' 'application.cpp:22 ' 'application.cpp:23 '; do
  grep -q "$text" <<<"$output" || fail "the output lacks '$text'"
done
[ "$code" = 66 ] || fail "the application ended with $code"
