# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# ./run check: runs atomicheck, and leaves its results, a report and the reproducers of a failure.

runs_no_check() {
  local argument
  for argument; do
    case $argument in --list | --gtest_list_tests | --version | --kokkos-help) return 0 ;; esac
  done
  return 1
}

# is_users KIND FILE: it is of another kind, or was there before ./run first came to this folder.
is_users() {
  [ -s "$2" ] || return 1
  ! is_of_kind "$1" "$2" || [[ ! -e $build/CMakeCache.txt && ! -e $build/$records ]]
}

# Sets outputs to the build folder, unless the user's own files have, or once had, the names that
# are needed there.
choose_output_folder() {
  outputs=$build/atomicheck-results
  if is_users results "$build/results.json" || is_users report "$build/report.html" ||
    [[ -e $build/reproducers && ! -d $build/reproducers ]]; then
    mkdir -p "$outputs" || die "cannot write to $build; set BUILD_DIR to another folder"
  fi
  [ -d "$outputs" ] || outputs=$build
}

# remove_earlier_outputs FOLDER: a reproducer that someone has edited or built stays whole.
remove_earlier_outputs() {
  local path
  for path in "$1"/{results.json,report.html} "$1"/reproducers/*/; do
    remove_if_unchanged "$build" "$path" || true
  done
  [ ! -d "$1/reproducers" ] || rmdir "$1/reproducers" 2>/dev/null || true
}

# keep_reproducers FROM TO: beside those that stayed.
keep_reproducers() {
  local path name number
  for path in "$1"/*; do
    [ -e "$path" ] || return 0
    name=$2/${path##*/} number=1
    while [[ -e $name || -L $name ]]; do name=$2/${path##*/}.$((++number)); done
    mkdir -p "$2"
    mv -T -- "$path" "$name"
    record "$build" "$name"
  done
  say "the reproducers are in $2"
}

# in_background COMMAND...: so that a signal to this script can be passed on.
in_background() {
  local child code
  "$@" &
  child=$!
  trap 'kill -TERM "$child"' TERM HUP
  trap 'kill -INT "$child"' INT
  while code=0; wait "$child" || code=$?; kill -0 "$child" 2>/dev/null; do :; done
  trap - TERM HUP INT
  return "$code"
}

check_and_report() {
  local results report reproducers code=0 gate_code=0
  if runs_no_check "$@"; then
    prepare_default
    compile "$build" atomicheck
    exec "$build/bin/atomicheck" "$@"
  fi
  results=$(value_of --json --json "$outputs/results.json" "$@") report=$outputs/report.html
  remove_earlier_outputs "$build"
  if [ "$outputs" != "$build" ]; then
    remove_earlier_outputs "$outputs"
    say "the results go to $outputs, to leave your own files in $build alone"
  fi
  clear_old results "$results"
  clear_old report "$report"
  prepare_default
  compile "$build" atomicheck atomicheck-gate

  reproducers=$(mktemp -d "$build/reproducers.XXXXXX")
  in_background "$build/bin/atomicheck" --json "$outputs/results.json" --reproducers "$reproducers" "$@" || code=$?
  [ "$code" != 1 ] || keep_reproducers "$reproducers" "$outputs/reproducers"
  rm -r "$reproducers"
  record_new results "$results"
  if [ "$code" != 2 ] && [ -f "$results" ]; then
    "$build/bin/atomicheck-gate" --html "$report" -- "$results" >/dev/null || gate_code=$?
    [ "$gate_code" -le 1 ] || die "could not write $report"
    record_new report "$report"
    say "the report is in $report"
  fi
  return "$code"
}
