#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Checks a project for races with no edit, in each way that the installed package offers.
# usage: race_builds.sh INSTALL_FOLDER [CMAKE_ARGUMENTS]
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

prefix=$1 arguments=("${@:2}")
project=$source/unit_test/self/unchanged_project

finds_the_race() {
  exits_with 66 "$@"
  says 'version 7 counts 10' 'RACE in "count"' 'counts(2)' 'tally.cpp:3'
}

# refuses REASON COMMAND...
refuses() {
  ! "${@:2}" >log 2>&1 || fail "not refused: ${*:2}"
  grep -q "error.*$1" log || fail "no error names '$1'"
}

# By one option.
option=-DCMAKE_PROJECT_INCLUDE=$(find "$prefix" -name CheckRaces.cmake)
cmake -S "$project" -B option "$option" -DCMAKE_BUILD_TYPE=Release "${arguments[@]}" >log
grep -q 'checks these targets for races: tally, program, solver$' log || fail "other targets are checked"
cmake --build option >log || fail "the build failed"
finds_the_race option/program
finds_the_race env KOKKOS_TOOLS_LIBS="$work/option/libtool.so" option/program
says 'the tool saw count'
option/print_version >log 2>&1 || fail "a program without Kokkos failed"
[ "$(<log)" = 'version 7' ] || fail "a program without Kokkos was changed"
cmake --install option --prefix installed >log
finds_the_race env LD_LIBRARY_PATH="$work/option" installed/bin/program

cmake option -DCMAKE_CXX_FLAGS=-fsanitize=thread >log
refuses 'another sanitizer' cmake --build option --target tally

# By the flags of pkg-config, which the link step gets too.
cxx=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' option/CMakeCache.txt)
package=atomicheck-race-check-gcc
[[ $("$cxx" -dM -E -x c++ /dev/null) != *__clang__* ]] || package=atomicheck-race-check-clang
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name $package.pc)")
export PKG_CONFIG_PATH
cmake -S "$project" -B flags -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "${arguments[@]}" >log
cmake flags -DCMAKE_CXX_FLAGS="-O0 -Wall -Wextra -Werror $(pkg-config --cflags $package)" \
  -DCMAKE_CXX_STANDARD_LIBRARIES="$(pkg-config --libs $package)" >log
cmake --build flags --target program >log || fail "the build failed"
finds_the_race flags/program

# What cannot work.
preprocess() { pkg-config --cflags $package | xargs "$cxx" -E -x c++ /dev/null -o /dev/null -I kokkos "$@"; }
mkdir kokkos
touch kokkos/Kokkos_{Core,Macros}.hpp
refuses 'another sanitizer' preprocess -fsanitize=address
refuses 'runs on the host' preprocess -D__CUDACC__
refuses 'runs on the host' preprocess -DKOKKOS_VERSION=50000 -DKOKKOS_ENABLE_HIP
refuses 'knows Kokkos' preprocess -DKOKKOS_VERSION=40001
refuses 'knows Kokkos' preprocess -DKOKKOS_VERSION=60000
