#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Runs the cases of TOPIC.cpp on one core. Each right form must pass with right results. Each broken
# one must end with 66, and their reports together must be TOPIC.expected. There, a line of the
# source that ends in "// @a" is called @a, and numbers that vary from run to run are called N.
# A case gets the variable that a comment after its name sets.
# usage: cases.sh PROGRAM TOPIC.cpp
set -euo pipefail

program=$1
source=$2
core=$(taskset -cp $$ | grep -oE '[0-9]+$')
export OMP_NUM_THREADS=2 OMP_PROC_BIND=false OMP_WAIT_POLICY=passive KOKKOS_DISABLE_WARNINGS=1
unset "${!ATOMICHECK_@}"

# Prints the report of one form, and then its exit code.
run() {
  local code=0
  { env ${3:+"$3"} taskset -c "$core" "$program" "$1" "$2" >/dev/null || code=$?; } 2>&1
  echo "exit $code"
}

with_marks() {
  sed -E -f <(grep -noE '// @[a-z]$' "$source" | sed -E "s|(.*):// (.*)|s/${source##*/}:\1\\\\b/\2/g|") |
    sed -E '/^atomicheck: (a finding|note|still running)/d; /^$/d; s/([^ ])  +/\1  /g; s/0x[0-9a-f]+/N/g
            s/; checked .* kernels?//
            # These depend on the version of Kokkos.
            s/atomic_add_fetch/atomic_fetch_add/; s/UnorderedMap - /UnorderedMap /'
}

reports() {
  local name variable right
  while read -r name variable; do
    echo "== $name"
    right=$(run "$name" right "$variable")
    [[ $right =~ (^|$'\n')'atomicheck: PASS: no finding; checked '[^\;]*$'\n''exit 0'$ ]] ||
      printf 'THE RIGHT FORM FAILS:\n%s\nTHE BROKEN FORM:\n' "$right"
    run "$name" broken "$variable" | sed '$ { /^exit 66$/d; s/^/THE BROKEN FORM ENDS WITH / }'
  done < <(sed -nE 's|^RACE_CASE\((.*)\) \{( +// (.*))?.*|\1 \3|p' "$source")
}

found=$(reports | with_marks)
diff -U 8 "${source%.cpp}.expected" - <<<"$found"
# Nor may a stored report hold a failed form, or a line that has no mark.
[[ $found != *'THE '*' FORM'* && $found != *pp:[0-9]* ]]
