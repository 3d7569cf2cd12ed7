# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# ./run compare: times the atomics of two Kokkos installs in turns, and ends in the gate's verdict.

# build_with KOKKOS FOLDER TARGETS...: for a subshell, since it changes the environment.
build_with() {
  export Kokkos_ROOT=$1
  build=$2
  refuse_another_build "$build"
  prepare_default benchmark
  compile "$build" "${@:3}"
}

compare_installs() {
  local results report=$build/compare.html code=0 default_file=()
  [[ $# -ge 2 && $1 != -* && $2 != -* ]] || die "give the folders of two Kokkos installs: ./run compare OLD NEW"
  [[ ! ${CMAKE_ARGS:-} =~ Kokkos_(ROOT|DIR)|KOKKOS_ROOT ]] || die "CMAKE_ARGS names a Kokkos, which would serve for both builds"
  results=$(value_of --json --json "$build/compare.json" "${@:3}")
  [ -n "$(value_of --json "$@")" ] || default_file=(--json "$results")
  clear_old benchmarks "$results"
  clear_old report "$report"
  (build_with "$1" "$build/old" atomicheck-bench)
  (build_with "$2" "$build/new" atomicheck-bench atomicheck-gate)
  in_background "$build/new/bin/atomicheck-bench" --against "$build/old/bin/atomicheck-bench" \
    "${default_file[@]}" "${@:3}" || code=$?
  record_new benchmarks "$results"
  [ "$code" -le 1 ] || return "$code"
  code=0
  "$build/new/bin/atomicheck-gate" --html "$report" -- "$results" || code=$?
  record_new report "$report"
  return "$code"
}
