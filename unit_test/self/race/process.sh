#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Tests how a checked program ends, its waivers, and its results files. The cases are in process.cpp.
# usage: process.sh PROGRAM GATE
set -euo pipefail

program=$(realpath "$1")
gate=$(realpath "$2")
line=$(grep -n '// @a$' "$(dirname "$0")/process.cpp" | cut -d: -f1)
core=$(taskset -cp $$ | grep -oE '[0-9]+$')
export OMP_NUM_THREADS=2 OMP_PROC_BIND=false OMP_WAIT_POLICY=passive KOKKOS_DISABLE_WARNINGS=1
unset "${!ATOMICHECK_@}"
ulimit -c 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() { cat log; echo "process.sh:${BASH_LINENO[-2]}: $*" >&2; exit 1; }
holds() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"; }
ends_with() { [ "$(grep '^atomicheck: ' log | tail -n 1)" = "atomicheck: $1" ] || fail "the last line is not '$1'"; }
exits() {
  local code=0
  { "${@:2}" >log 2>&1 || code=$?; } 2>/dev/null
  [ "$code" = "$1" ] || fail "the exit code is $code, and not $1"
}
checked() { taskset -c "$core" "$program" "$@"; }
waive() { printf 'format = 1\n[[waiver]]\n%s\nreason = "only a tally"\n' "$1" >waivers.toml; }

one='checked 1 launch of 1 kernel'
race='RACE in "bin <all> & "more""'

# How it ends.
exits 0 checked one_race right
ends_with "PASS: no finding; $one"
exits 66 checked one_race broken
ends_with "FAIL: 1 finding; $one"
holds log '0 of 1 runs gave wrong results'
exits 7 checked exits_with_7 right
exits 66 checked exits_with_7 broken
holds log "$race"
exits 134 checked aborts right
ends_with "NO VERDICT: no finding; $one; the program was ended by signal 6 (Aborted)"
ATOMICHECK_RESULTS=aborted.json exits 134 checked aborts broken
holds log "$race"
holds aborted.json 'race_check/race/'
exits 1 "$gate" aborted.json
exits 139 checked crashes_in_a_kernel broken
holds log 'RACE in "crash"'
ATOMICHECK_RESULTS=killed.json exits 137 checked killed_in_a_long_launch right
holds log 'atomicheck: a finding in "long range"'
holds killed.json 'race_check/race/'
exits 137 checked killed_in_a_long_launch broken
holds log 'atomicheck: a finding in "long teams"'
exits 0 checked blocks_signals right
ends_with 'PASS: no finding; checked 2 launches of 2 kernels'
exits 66 checked blocks_signals broken
holds log "$race"

# What was not seen is no pass.
ATOMICHECK_RESULTS=library.json exits 0 checked calls_a_library right
ends_with "PARTIAL PASS: no finding; $one; not checked, since built without the checker: \"in the library\""
exits 1 "$gate" library.json
ATOMICHECK_RESULTS=nothing.json exits 0 checked launches_nothing right
ends_with 'NO VERDICT: no finding; no launch was checked'
exits 1 "$gate" nothing.json

# Waivers.
export ATOMICHECK_WAIVERS=waivers.toml
for waiver in 'kernel = "bin *"' 'view = "bins"' "line = \"process.cpp:$line\""; do
  waive "$waiver"
  exits 0 checked one_race broken
  holds log "at process.cpp:$line: only a tally"
  lacks log 'matches no finding'
  ends_with "PASS: no finding, 1 waived; $one"
done
for waiver in 'kernel = "bin"' 'view = "bin"' "line = \"process.cpp:${line}0\"" $'view = "bins"\nrule = "barrier"'; do
  waive "$waiver"
  exits 66 checked one_race broken
  holds log 'matches no finding'
done
waive 'kernal = "bin *"'
exits 2 checked one_race broken
holds log kernal
lacks log 'runs gave'
printf 'format = 1\n[[waiver]]\nview = "bins"\n' >waivers.toml
exits 2 checked one_race broken
holds log reason
echo '[[waiver' >waivers.toml
exits 2 checked one_race right
holds log waivers.toml
rm waivers.toml
exits 2 checked one_race right
holds log waivers.toml
unset ATOMICHECK_WAIVERS

ATOMICHECK_TEAM_SIZE=many exits 2 checked one_race right
holds log "ATOMICHECK_TEAM_SIZE is 'many'"

# Results files, and the gate.
ATOMICHECK_RESULTS=right.json exits 0 checked one_race right
exits 0 "$gate" right.json
ATOMICHECK_RESULTS=broken.json exits 66 checked one_race broken
exits 1 "$gate" --junit junit.xml --html page.html broken.json
holds log 'bins(0)'
holds junit.xml '<failure'
for report in junit.xml page.html; do
  holds $report "process.cpp:$line"
  lacks $report '<all>'
done
ATOMICHECK_RESULTS=absent/results.json exits 2 checked one_race right
holds log absent/results.json

export ATOMICHECK_RANKS=2 ATOMICHECK_RESULTS=rank%r.json
ATOMICHECK_RANK=0 exits 0 checked one_race right
exits 1 "$gate" rank0.json
ATOMICHECK_RANK=1 exits 0 checked one_race right
exits 0 "$gate" rank0.json rank1.json
ATOMICHECK_RANK=1 exits 66 checked one_race broken
holds log "[rank 1] $race"
exits 1 "$gate" rank0.json rank1.json
holds log 'bins(0)'
