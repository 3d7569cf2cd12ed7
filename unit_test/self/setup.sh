#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Tests how ./run and CMake set up on a machine without apt, with made-up packages and no build.
# usage: setup.sh CMAKE
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

cmake=$1

mkdir checkout tools
cp -r "$source"/{run,scripts,cmake,environment.yml} checkout
for tool in awk bash cat cp dirname echo env find grep head id ln mkdir mktemp mv nproc printf realpath rm rmdir \
  sed sha256sum sort true xargs; do
  ln -s "$(type -P "$tool")" tools
done
ln -s "$(type -P true)" tools/c++

for name in one other; do
  mkdir -p "$name"/lib/cmake/Kokkos
  printf 'set(Kokkos_VERSION 4.7.1)\nset(Kokkos_DEVICES OPENMP)\nset(Kokkos_UNPACKED_LOADER made-up)\n' \
    >"$name/lib/cmake/Kokkos/KokkosConfig.cmake"
  printf 'set(PACKAGE_VERSION 4.7.1)\n' >"$name/lib/cmake/Kokkos/KokkosConfigVersion.cmake"
done
one=$work/one/lib/cmake/Kokkos

# run EXIT_CODE [VARIABLES] COMMAND...
run() { exits_with "$1" env -i PATH="$work/tools" "${@:2}"; }

for command in '' check bench test; do
  run 0 checkout/run $command --help
  says 'example: '
done
ln -s ../checkout/run tools/first
ln -s first tools/second
run 0 second --help
[[ ! -e checkout/build && ! -e checkout/.deps ]] || fail "--help set something up"

run 2 checkout/run check
says 'Kokkos 4.1 or' 'cmake 3.22 or' 'Ninja or Make' 'fmt 9 or' 'dnf install' 'spack install' 'conda install'

for variable in Kokkos_ROOT Kokkos_DIR KOKKOS_ROOT CMAKE_PREFIX_PATH; do
  run 2 "$variable=$work/one" checkout/run check
  says "testing Kokkos 4.7.1 (OPENMP) in $one, from $variable"
done
run 2 KOKKOS_ROOT="$work/tools" CMAKE_PREFIX_PATH="$work/other" checkout/run check
says "KOKKOS_ROOT is '$work/tools', which holds no"

ln -s one 'with space'
run 2 CMAKE_ARGS="-DKokkos_ROOT='$work/with space' -DX=1" checkout/run check
says "in $one, from Kokkos_ROOT in CMAKE_ARGS"

# An environment in which only some packages have a library, and whose OpenMP must stay unseen.
cat >tools/micromamba <<'SCRIPT'
#!/usr/bin/env bash
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2"/{bin,include,lib/cmake}
: >"$2/lib/libgtest.so"
: >"$2/lib/libgomp.so"
SCRIPT
chmod +x tools/micromamba
mkdir -p checkout/.deps/conda
echo mine >checkout/.deps/conda/notes
run 2 KOKKOS_ROOT="$work/one" checkout/run check
[ -e checkout/.deps/conda.~1~/notes ] || fail "the user's folder in .deps is lost"
[ -e checkout/.deps/conda/used/lib/libgtest.so ] || fail "conda's libraries are not used"
[ ! -e checkout/.deps/conda/used/lib/libgomp.so ] || fail "conda's OpenMP is used"

# Plain CMake takes the Kokkos that is named, although it sees another.
mkdir project
cat >project/CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.22)
project(search LANGUAGES NONE)
include("$source/cmake/SearchKokkos.cmake")
CMAKE
# search EXIT_CODE VARIABLE [ARGUMENTS]
search() {
  rm -rf out
  run "$1" CMAKE_PREFIX_PATH="$work/other" "$2" "$cmake" -S project -B out -DCMAKE_MAKE_PROGRAM=true "${@:3}"
  ! grep -q Warning log || fail "CMake warned"
}
for variable in Kokkos_ROOT Kokkos_DIR KOKKOS_ROOT; do
  for folder in "$work/one" "$one"; do
    search 0 "$variable=$folder"
    says "from $one"
    search 0 UNUSED= "-D$variable=$folder"
    says "from $one"
  done
  search 1 "$variable=$work/tools"
  says "$variable is $work/tools, which holds no usable Kokkos"
done
