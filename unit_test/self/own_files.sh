#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Tests what ./run deletes and what it keeps. A made-up CMake stands in for the build, and links to
# the programs that are built already.
# usage: own_files.sh PROGRAMS_FOLDER
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

export PROGRAMS=$1

holds() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
is_gone() { [ ! -e "$1" ] || fail "$1 is there"; }

mkdir checkout tools kokkos
cp -r "$source"/{run,scripts,cmake} checkout
: >kokkos/KokkosConfig.cmake
printf '#!/bin/sh\necho 1000\n' >tools/id  # so that nothing is installed
ln -s "$(type -P true)" tools/c++
cat >tools/cmake <<'SCRIPT'
#!/usr/bin/env bash
set -eu
case $1 in
  --version) echo cmake version 3.30.0; exit ;;
  --build) exit "${BUILD_CODE:-0}" ;;
esac
[[ $2 != */probe ]] || { : >"$4/absent"; exit; }
[ ! -e "$4/CMakeCache.txt" ] || exit 0
mkdir -p "$4/bin"
ln -sf "$PROGRAMS"/atomicheck-gate "$4/bin"
# With FAILS set, a run ends as a failing one does.
cat >"$4/bin/atomicheck" <<'PROGRAM'
#!/usr/bin/env bash
"$PROGRAMS/atomicheck" "$@" --filter '/values/kokkos/fetch_min/int$' || exit
[ -n "${FAILS:-}" ] || exit 0
for name in cause-1 cause-2 cause-3; do mkdir "$4/$name" && echo program >"$4/$name/reproducer.cpp"; done
exit 1
PROGRAM
chmod +x "$4/bin/atomicheck"
printf '%s\n' CMAKE_PROJECT_NAME:STATIC=atomicheck CMAKE_GENERATOR:INTERNAL=Ninja "CMAKE_CXX_FLAGS:STRING=${CXXFLAGS:-}" \
  "CMAKE_CXX_COMPILER:FILEPATH=$(type -P c++)" "${@#-D}" >"$4/CMakeCache.txt"
SCRIPT
chmod +x tools/{id,cmake}

# run EXIT_CODE BUILD_FOLDER ARGUMENTS...
run() {
  PATH=$work/tools:$PATH Kokkos_ROOT=$work/kokkos BUILD_DIR=$2 CMAKE_GENERATOR=Ninja exits_with "$1" checkout/run "${@:3}"
}
unset CXX CXXFLAGS CMAKE_ARGS

# What nobody has touched is replaced, and nothing piles up.
for _ in first second; do FAILS=1 run 1 plain check; done
[ "$(echo plain/* plain/reproducers/*)" = "$(echo plain/{CMakeCache.txt,bin,report.html,reproducers,results.json} \
  plain/reproducers/cause-{1,2,3})" ] || fail "the build folder has $(echo plain/* plain/reproducers/*)"

# Listing changes nothing, even if the build fails.
echo edited >>plain/reproducers/cause-1/reproducer.cpp
echo mine >plain/reproducers/cause-2/notes
echo mine >plain/reproducers/notes
cp -a plain before
run 0 plain check --list
BUILD_CODE=1 run 2 plain check --list
diff -r before plain >log || fail "--list changed the build folder"

# Edited reproducers outlive a failure and a pass, and the others do not.
FAILS=1 run 1 plain check
holds plain/reproducers/cause-1.2/reproducer.cpp program
run 0 plain check
rm -r before/reproducers/cause-3
diff -r before/reproducers plain/reproducers >log || fail "other reproducers stayed than the edited ones"

# A failed build leaves no earlier pass, and loses no edit.
echo 'signed off' >>plain/report.html
BUILD_CODE=1 run 2 plain check
holds plain/report.html.~1~ 'signed off'
for name in report.html results.json results.json.~1~; do is_gone "plain/$name"; done
cp before/results.json named.json
echo mine >notes
for name in named.json notes; do BUILD_CODE=1 run 2 plain check --json "$name"; done
is_gone named.json
holds named.json.~1~ atomicheck_version
holds notes mine

# The user's files stay where they are, whether or not they look like ours.
mkdir -p other/probe alike
echo mine | tee other/{report.html,results.json,reproducers} >other/probe/notes
cp before/{report.html,results.json} alike
for folder in other alike; do
  cp -a "$folder" "$folder.before"
  run 0 "$folder" check --list
  for _ in first second; do FAILS=1 run 1 "$folder" check; done
  holds "$folder/atomicheck-results/report.html" '<title>atomicheck: '
  holds log "$folder/atomicheck-results/report.html"
  for path in "$folder.before"/*; do diff -r "$path" "$folder/${path##*/}" >log || fail "$path has changed"; done
done

# Another project's build is refused.
mkdir application handmade
echo CMAKE_PROJECT_NAME:STATIC=mine | tee application/CMakeCache.txt >handmade/Makefile
for path in application/CMakeCache.txt handmade/Makefile; do
  run 2 "${path%/*}" check
  holds log 'set BUILD_DIR'
  holds "$path" mine
done

# An install needs its folder.
run 2 plain install
holds log 'run install FOLDER'

# Each run has the flags that it was given, and no earlier run's.
CXXFLAGS=-ffast-math run 0 plain check --list
holds plain/CMakeCache.txt =-ffast-math
CMAKE_ARGS=-DATOMICHECK_SHORT_TYPE_LIST=ON run 0 plain check --list
holds plain/CMakeCache.txt SHORT_TYPE_LIST
is_gone plain/CMakeCache.txt.~1~
echo MINE:BOOL=ON >>plain/CMakeCache.txt
CMAKE_ARGS=-DATOMICHECK_SHORT_TYPE_LIST=ON run 0 plain check --list
holds plain/CMakeCache.txt MINE
run 0 plain check --list
holds plain/CMakeCache.txt.~1~ MINE
! grep -E 'SHORT_TYPE_LIST|fast-math' plain/CMakeCache.txt >log || fail "an earlier run's settings stayed"
