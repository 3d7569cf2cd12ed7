# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# ./run deletes only what it wrote and nobody has changed. For each such file or folder, the build
# folder has a record: an empty file that is named after a digest of its path and all its content.

records=.atomicheck-run

# record_of BUILD_FOLDER PATH
record_of() {
  local digest
  digest=$(find "$(realpath -m -- "$2")" -printf '%y %m %p %l\n' -type f -exec sha256sum {} + | LC_ALL=C sort | sha256sum)
  echo "$1/$records/${digest%% *}"
}

# record BUILD_FOLDER PATH
record() {
  mkdir -p "$1/$records"
  : >"$(record_of "$1" "$2")"
}

# remove_if_unchanged BUILD_FOLDER PATH: fails if something stays. A link stays, without its target.
remove_if_unchanged() {
  local record
  [ -e "$2" ] || return 0
  record=$(record_of "$1" "$2")
  [ -e "$record" ] && rm -rf -- "$(realpath -- "$2")" "$record"
}

# keep_aside PATH: under the name that the programs would give it.
keep_aside() {
  local path number=1
  path=$(realpath -- "$1")
  while [ -e "$path.~$number~" ]; do number=$((number + 1)); done
  mv -T -- "$path" "$path.~$number~" || die "cannot rename $1"
  say "$1 is not as ./run wrote it, so it is kept as $path.~$number~"
}

# clear_away BUILD_FOLDER PATH
clear_away() { remove_if_unchanged "$1" "$2" || keep_aside "$2"; }

# What the start of each kind of file has.
declare -A marks=([results]='"atomicheck_version":' [report]='<title>atomicheck: ' [benchmarks]=atomicheck_environment)

# is_of_kind KIND FILE
is_of_kind() { [ -f "$2" ] && [ ! "$2" -ef /dev/stdout ] && grep -qF -- "${marks[$1]}" <(head -c 4096 -- "$2"); }

# clear_old KIND FILE: so that it is not taken for this run's. A file of another kind stays.
clear_old() { if is_of_kind "$1" "$2"; then clear_away "$build" "$2"; fi; }

# record_new KIND FILE
record_new() { if is_of_kind "$1" "$2"; then record "$build" "$2"; fi; }

# claim FOLDER, and `finish FOLDER` once it is whole: between them the folder is ./run's own, and
# the next attempt may delete it.
claim() {
  if [ -e "$1" ] && [ ! -e "$1.unfinished" ]; then keep_aside "$1"; fi
  mkdir -p "$(dirname "$1")"
  : >"$1.unfinished"
}

finish() { rm "$1.unfinished"; }
