# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# What ./run says to --help, without setting up or building anything.

usage() {
  cat <<TEXT
Builds atomicheck for your Kokkos, and tells whether its atomics are right and what they cost.

usage: ./run check [ARGUMENTS]   check the atomics; ./run check --help says more
       ./run bench [ARGUMENTS]   time them; ./run bench --help says more
       ./run compare OLD NEW     time two Kokkos installs in turns, and say if the new one is slower
       ./run install FOLDER      install the programs, the libraries and the race checker
       ./run test [ARGUMENTS]    build everything and run all tests; the arguments go to ctest
       ./run lane NAME           set up, build and check another platform, which may need root:
                                 ${lanes[*]}

Kokkos_ROOT   an install or a build tree of Kokkos or Trilinos. Kokkos_DIR, KOKKOS_ROOT and
              CMAKE_PREFIX_PATH serve too. (default: Debian's, unpacked into .deps/)
CXX           the compiler (default: the one that built Kokkos)
BUILD_DIR     where to build (default: build/default)
CMAKE_ARGS    further arguments for configuring; quotes keep spaces

example: Kokkos_ROOT=/opt/kokkos CMAKE_ARGS="-DCMAKE_CXX_FLAGS='-O3 -march=native'" ./run check
TEXT
}

help_check() {
  cat <<'TEXT'
Builds atomicheck, checks the atomics of your Kokkos, and prints a verdict. It leaves results.json
and report.html in the build folder. ./run --help says how to name your Kokkos.

usage: ./run check [ARGUMENTS]
  --tier smoke|release|soak   how hard to try (default: release)
  --filter REGEX              run the checks whose id contains a match
  --list                      print the ids of the checks, and run none
  --strict                    fail on known defects and inconclusive checks too
  --verbose                   print every failure, and every check with its evidence

example: ./run check --tier smoke --filter /double
atomicheck --help lists all arguments, once that is built. docs/check-kokkos.md is the guide.
TEXT
}

help_bench() {
  cat <<'TEXT'
Builds atomicheck-bench, and times the atomics of your Kokkos and ways to reduce without them.
./run --help says how to name your Kokkos.

usage: ./run bench [ARGUMENTS]
  --all               run every row, not only the default selection
  --quick             verify each row once on a few items; the times mean nothing
  --budget SECONDS    the time of one repetition (default: 0.002)
  --datatype TYPE     only streaming add, of a type such as int32

example: ./run bench --type double --cells 100000 --keys zipf --json bench.json
atomicheck-bench --help lists all arguments, once that is built. docs/performance.md is the guide.
TEXT
}

help_compare() {
  cat <<'TEXT'
Builds atomicheck-bench for two Kokkos installs, times them in turns, and ends in the verdict of
atomicheck-gate. It leaves compare.json and compare.html in BUILD_DIR (default: build/compare).

usage: ./run compare OLD NEW [ARGUMENTS]

The arguments go to atomicheck-bench. Exit codes: 0 release, 1 blocked, above that no verdict.

example: ./run compare /opt/kokkos-4.7 /opt/kokkos-5.0 --filter op:add
TEXT
}

# answer_help [ARGUMENTS]: exits if they ask for help.
answer_help() {
  local argument asked=''
  for argument; do [[ $argument != -h && $argument != --help ]] || asked=yes; done
  [[ -n $asked || ${1:-} == help ]] || return 0
  if [ "$(type -t "help_$1")" = function ]; then "help_$1"; else usage; fi
  exit
}
