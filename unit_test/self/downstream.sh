#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Builds and runs example/ outside the checkout, as a user would.
# usage: downstream.sh archive|git BUILD_FOLDER [CMAKE_ARGUMENTS]
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

way=$1 build=$2
cp -r "$source/example" example

passes() {
  "$@" >log 2>&1 || fail "$1 failed"
  grep -q ': [1-9][0-9]* pass, 0 fail' log || fail "$1 checked nothing"
}

if [ "$way" = archive ]; then
  cpack --config "$build/CPackConfig.cmake" -B packed >/dev/null
  tar -xzf packed/atomicheck-*.tar.gz
  mv atomicheck-* 'moved here'
  ! grep -rIlF -e "$source/" -e "$build/" 'moved here' || fail "the install names the checkout"
  LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded passes 'moved here/bin/atomicheck' --tier smoke --json results.json
  ! grep -h 'calling init' loaded.* | grep -F -e "$source/" -e "$build/" || fail "the program needs the checkout"
  'moved here/bin/atomicheck-gate' --help >/dev/null
  cmake -S example -B out -DCMAKE_PREFIX_PATH="$work/moved here" -DCMAKE_CXX_FLAGS='-O2 -ffast-math' "${@:3}" >/dev/null
  cmake --build out --parallel "$(nproc)" >/dev/null
  passes ctest --test-dir out --tests-regex kokkos_atomics --verbose
  grep -qF -- -ffast-math out/kokkos_atomics.json || fail "the results do not record the project's flags"
  grep -q '"partial": *false' out/kokkos_atomics.json || fail "a run without FILTER counts as partial"
  out/own_kernel >log || grep -q '^NO VERDICT.*threads met' log || fail "own_kernel failed"
  exits_with 0 out/own_reduction
  exits_with 0 out/own_scatter
  if [ -e out/application ]; then
    "$source/unit_test/self/race_example.sh" out/application
    "$source/unit_test/self/race_builds.sh" "$work/moved here" "${@:3}"
  fi
else
  cpack --config "$build/CPackSourceConfig.cmake" -B packed >/dev/null
  tar -xzf packed/atomicheck-*-Source.tar.gz
  git -C atomicheck-*-Source init -q -b main
  git -C atomicheck-*-Source add -A
  git -C atomicheck-*-Source -c user.name=test -c user.email=test@localhost commit -qm source
  cmake -S example -B out -DATOMICHECK_GIT_URL="file://$(echo "$work"/atomicheck-*-Source)" "${@:3}" >/dev/null
  cmake --build out --parallel "$(nproc)" --target own_types >/dev/null
  [ ! -e out/_deps/atomicheck-build/unit_test ] || fail "the programs were configured unasked"
  grep -qx 'CMAKE_CXX_FLAGS:STRING=' out/CMakeCache.txt || fail "the project's flags were changed"
fi
ctest --test-dir out --show-only | grep -qx 'Total Tests: 5' || fail "the project has tests that it did not ask for"
passes out/own_types

echo 'atomicheck_add_checks(filtered TYPES int FILTER "[^;]*min")' >>example/CMakeLists.txt
cmake out >/dev/null
grep -qF -- '"--filter" "[^;]*min"' out/CTestTestfile.cmake || fail "FILTER does not reach the test whole"
