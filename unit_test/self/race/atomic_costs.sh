#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Tests the list of atomics and their costs on the kernels of atomic_costs.cpp.
# usage: atomic_costs.sh PROGRAM
set -euo pipefail

program=$1
line=$(grep -n 'atomic_add(&sums' "$(dirname "$0")/atomic_costs.cpp" | cut -d: -f1)
export OMP_NUM_THREADS=1 OMP_PROC_BIND=false
unset "${!ATOMICHECK_@}"

fail() { echo "$report"; echo "atomic_costs.sh:${BASH_LINENO[-2]}: $*" >&2; exit 1; }
run_on() {
  local code=0
  report=$(ATOMICHECK_ATOMICS=$1 "$program" 2>&1) || code=$?
  [ "$code" = "$2" ] || fail "the exit code is $code, and not $2"
}
# The entry of this kernel holds each of the other words.
says() {
  local entry part
  entry=$(awk -v label="% \"$1\" at " '!/^       /{inside = index($0, label)} inside' <<<"$report")
  for part in "${@:2}"; do [[ $entry == *"$part"* ]] || fail "\"$1\" lacks '$part'"; done
}
kernels_under() {
  awk -F'"' -v heading="^$1" '!/^ /{inside = $0 ~ heading} inside && NF > 1{print $2}' <<<"$report"
}
is() { [ "$1" = "$2" ] || fail "'$1' is not '$2'"; }

run_on '' 0
is "$(grep -c ATOMICS <<<"$report")" 0
run_on H-100 2
is "$report" "atomicheck: ATOMICHECK_ATOMICS is 'H-100', and not one of v100, a100, h100, h200, mi100, mi250x and mi300"

run_on h100 0
is "$(kernels_under ATOMICS | head -n 5 | paste -sd,)" 'complex,long long,long,fractions,scratch'
is "$(kernels_under 'NEVER SHARED' | paste -sd,)" 'own cells,ordered by barriers'
is "$(kernels_under 'FLOATING SUMS' | paste -sd,)" 'complex,fractions'
is "$(grep -c '"scatter"' <<<"$report")" 0
says complex 'a lock' 'use: an atomic for each member'
says 'long long' 'a compare-exchange loop' 'use: long in place of long long'
says long "atomic_costs.cpp:$line" 'native; calls: 1,024' 'at most 1,024; 97% collide' 'use: parallel_reduce'
says fractions 'native; calls: 2,048' '100% share' 'gets 32 calls a launch and at most 32; 0% collide' 'use: atomicheck::Scatter or reduce_by_key'
says scratch 'a compare-exchange loop; calls: 32' 'at most 8; 88% collide'
says lanes 'at most 8; 88% collide' 'use: a nested reduction'
says 'own cells' 'use: a plain access'

run_on mi250x 0
says 'long long' native
says fractions 'a compare-exchange loop' '50% collide' 'use: -munsafe-fp-atomics'
