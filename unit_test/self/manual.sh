#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Runs the code blocks of the README and the guides. The first line of a block says how:
#   sh                 Its commands must succeed.
#   console [exit=N]   So must those after "$ ", but the last exits with N. The other lines must be
#                      in the output, in this order. In them, … stands for any text.
#   ANY from=FILE      Its lines are in that file of example/, which downstream.sh builds and runs.
#   ANY saved=FILE     It becomes that file of the reader's home, and a command must name it.
#   ANY not-run=WHY    It needs what a test cannot have.
# usage: manual.sh BUILD_FOLDER KOKKOS_FOLDER COMPILER
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

export BUILD=$1 Kokkos_ROOT=$2 CXX=$3 HOME=$work REAL_CMAKE CMAKE_GENERATOR
REAL_CMAKE=$(type -P cmake)
CMAKE_GENERATOR=$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' "$BUILD/CMakeCache.txt")
unset BUILD_DIR CMAKE_ARGS CXXFLAGS

# The reader's machine. ./run is the real one, but gets the programs that are built already. Those
# do a sample of their work, unless the command says how much.
mkdir -p tools checkout/{last-release,candidate} my-app
cp -r "$source"/{run,scripts,cmake} checkout
tool() { { printf '#!/usr/bin/env bash\nset -eu\n' && cat; } >"tools/$1" && chmod +x "tools/$1"; }
tool id <<<'echo 1000'  # so that no package is installed
tool atomicheck <<'SCRIPT'
exec "$BUILD/bin/atomicheck" --filter /values/kokkos/min/ "$@"
SCRIPT
tool atomicheck-bench <<'SCRIPT'
exec "$BUILD/bin/atomicheck-bench" --quick "$@"
SCRIPT
tool cmake <<'SCRIPT'
[[ $* == *"$HOME/checkout/"* ]] || exec "$REAL_CMAKE" "$@"
case $1 in
  --build) for target in "${@:6}"; do grep -q "/CMakeFiles/$target\b" "$BUILD/CMakeFiles/TargetDirectories.txt"; done ;;
  --install) "$REAL_CMAKE" --install "$BUILD" "${@:3}" && cp "$BUILD/install_manifest.txt" "$2" ;;
  *) mkdir -p "$4" && : >"$4/absent" && ln -sfn "$HOME/tools" "$4/bin" && echo CMAKE_PROJECT_NAME:STATIC=atomicheck >"$4/CMakeCache.txt" ;;
esac
SCRIPT
ln -s "$BUILD"/bin/atomicheck-{gate,scan,planted} tools
PATH=$work/tools:$PATH

cp "$source/example/application.cpp" my-app
cat >my-app/CMakeLists.txt <<'PROJECT'
cmake_minimum_required(VERSION 3.22)
project(app CXX)
find_package(Kokkos REQUIRED)
add_executable(app application.cpp)
target_link_libraries(app Kokkos::kokkos)
PROJECT
cp "$BUILD/bin/atomicheck-scan-sample" checkout/program
exits_with 0 atomicheck-scan checkout/program --json checkout/last-release/scan.json
exits_with 0 atomicheck --json checkout/candidate/host.json

# has_lines FILE LINES...: in this order, however they are indented.
has_lines() {
  local file=$1 line pattern
  shift
  while read -r line && [ $# -gt 0 ]; do
    pattern=$(sed 's/[][*?\\(]/\\&/g; s/…/*/g' <<<"$1")
    # shellcheck disable=SC2053  # it is a pattern
    [[ $line != $pattern ]] || shift
  done <"$file"
  [ $# = 0 ] || fail "$place: $file lacks '$1'"
}

# run_commands EXIT_CODE COMMANDS...
run_commands() {
  local commands=("${@:2}")
  commands=("${commands[@]//\/opt\/kokkos/$Kokkos_ROOT}")
  printf '%s\n' "${commands[@]}" >>commands
  echo "$place: ${commands[*]}"
  exits_with "$1" bash -ec "cd checkout$(printf '\n%s' "${commands[@]:0:$#-2}")
    : >~/reached_last
    ${commands[-1]}"
  rm reached_last || fail "$place: a command before the last one failed"
}

# check_block LANGUAGE MARK LINES...
check_block() {
  local language=$1 mark=$2 line commands=() output=()
  shift 2
  case $language:$mark in
    *:not-run=?*) echo "$place: not run, since it needs ${mark#*=}" ;;
    mermaid:) ;;  # parts.sh checks it
    *:from=example/*) has_lines "$source/${mark#*=}" "$@" ;;
    *:saved=?*) printf '%s\n' "$@" >"${mark#*=}" && saved+=("${mark##*/}") ;;
    sh:) run_commands 0 "$@" ;;
    console: | console:exit=?*)
      for line; do
        if [[ $line == '$ '* ]]; then commands+=("${line:2}"); else output+=("$line"); fi
      done
      mark=${mark:-exit=0}
      run_commands "${mark#*=}" "${commands[@]}"
      has_lines log "${output[@]}"
      ;;
    *) fail "$place: this block is neither run nor marked" ;;
  esac
}

check_page() {
  local lines line number=0 place='' language mark block
  mapfile -t lines <"$1"
  for line in "${lines[@]}"; do
    number=$((number + 1))
    read -r line <<<"$line"
    if [[ $line != '```'* ]]; then
      [ -z "$line" ] || block+=("$line")
    elif [ -z "$place" ]; then
      read -r language mark <<<"${line:3}"
      place=${1#"$source/"}:$number block=()
    else
      check_block "$language" "$mark" "${block[@]}"
      place=''
    fi
  done
  [ -z "$place" ] || fail "$place: this block has no end"
}

# A page that is wrong in each way must be refused.
for wrong in 'sh|false|true' 'sh|false' 'console|$ echo a|b' 'console exit=1|$ false|$ false' 'cpp|int a;' \
  'cpp from=example/application.cpp|int a;'; do
  tr '|' '\n' <<<"\`\`\`$wrong|\`\`\`" >wrong.md
  ! (check_page wrong.md) >/dev/null 2>&1 || fail "this passes: $wrong"
done

# The guides use what the README has built. The findings' one block is a frame for reproducers.
saved=()
for page in "$source"/{README,CONTRIBUTING}.md "$source"/docs/*.md; do
  [[ $page == */findings.md ]] || check_page "$page"
done
for name in "${saved[@]}"; do grep -qF -- "$name" commands || fail "no command uses $name"; done
