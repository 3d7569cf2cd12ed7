# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# Each lane sets up one platform, builds in build/NAME, and writes build/NAME/results.json.

. "$root/scripts/device-lanes.sh"
. "$root/scripts/orders.sh"
. "$root/scripts/dropped-orders.sh"

other_lanes=(arm64 ppc64le kokkos4 clang sanitize faults sycl scan)
# No CI runs the last, which measures the suite and judges nothing.
lanes=(i386 cuda hip "${other_lanes[@]}" mutation)

# run_lane NAME [ARGUMENTS]: the arguments go to the program that the lane runs.
run_lane() {
  lane=${1:-}
  [[ " ${lanes[*]} " == *" $lane "* ]] || die "there is no lane '$lane'; the lanes are ${lanes[*]}"
  build=$root/build/$lane
  program_arguments=("${@:2}")
  clear_old results "$build/results.json"
  clear_old results "$build/codegen.json"
  trap 'record_new results "$build/results.json"; record_new results "$build/codegen.json"' EXIT
  install_build_packages
  "lane_$lane"
}

configure_lane() {
  configure default "$build" "$1" -DATOMICHECK_LANE="$lane" -DATOMICHECK_SHORT_TYPE_LIST=ON "${@:2}"
}

# check_lane KOKKOS_FOLDER [CMAKE_ARGUMENTS], with `emulator` before the program if that is set.
check_lane() {
  configure_lane "$@" -DATOMICHECK_SELF_TESTS=OFF -DATOMICHECK_BENCHMARKS=OFF
  compile "$build" atomicheck
  ${emulator:+"$emulator"} "$build/bin/atomicheck" --json "$build/results.json" "${program_arguments[@]}"
}

# In the folder that check_lane has configured.
check_race_checker() {
  compile "$build" atomicheck-race-example
  "$root/unit_test/self/race_example.sh" ${emulator:+"$emulator"} "$build/bin/atomicheck-race-example"
}

# check_foreign_lane ARCH TRIPLET [CMAKE_ARGUMENTS]
check_foreign_lane() {
  local folder=$deps/$1
  unpack_kokkos "$folder" "$1" libkokkos-dev
  unpack_libraries "$folder" "$1" libgtest-dev libfmt-dev libtomlplusplus-dev libpcre2-dev
  check_lane "$folder/usr" -DCMAKE_PREFIX_PATH="$folder/libraries/usr/lib/$2/cmake;$folder/usr/lib/$2/cmake" \
    -DCMAKE_LIBRARY_PATH="$folder/libraries/usr/lib/$2" -DCMAKE_INCLUDE_PATH="$folder/libraries/usr/include" "${@:3}"
}

gcc_major() { g++ -dumpversion | cut -d. -f1; }

lane_i386() {
  # Plain g++-multilib conflicts with cross compilers.
  install_packages "g++-$(gcc_major)-multilib"
  unpack_libraries "$deps/i386-headers" i386 linux-libc-dev
  check_foreign_lane i386 i386-linux-gnu \
    -DCMAKE_CXX_FLAGS="-m32 -idirafter $deps/i386-headers/libraries/usr/include/i386-linux-gnu"
}

lane_arm64() {
  add_cross_compilers arm64_llsc aarch64-linux-gnu '-march=armv8-a -mno-outline-atomics'
  add_cross_compilers arm64_lse aarch64-linux-gnu -march=armv8.1-a
  add_cross_compilers arm64_outline aarch64-linux-gnu '-march=armv8-a -moutline-atomics'
  check_orders "$build/codegen.json"
  local emulator=qemu-aarch64
  install_packages qemu-user
  program_arguments=(--known-defects "$root/scripts/qemu-defects.toml" "${program_arguments[@]}")
  check_foreign_lane arm64 aarch64-linux-gnu -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_CXX_COMPILER="aarch64-linux-gnu-g++-$(gcc_major)" -DCMAKE_CROSSCOMPILING_EMULATOR=$emulator
  check_race_checker
}

lane_ppc64le() {
  add_cross_compilers ppc64le powerpc64le-linux-gnu
  check_orders "$build/results.json"
}

lane_sanitize() {
  unpack_default_kokkos
  configure sanitize "$build" "$deps/kokkos/usr" -DATOMICHECK_LANE=sanitize \
    -DATOMICHECK_SHORT_TYPE_LIST=ON -DATOMICHECK_BENCHMARKS=OFF
  compile "$build" all
  ctest --test-dir "$build" --output-on-failure --no-tests=error -L self >&2
  "$build/bin/atomicheck" --tier smoke --json "$build/results.json" "${program_arguments[@]}"
}

lane_faults() {
  unpack_default_kokkos
  configure default "$build" "$deps/kokkos/usr" -DATOMICHECK_FAULTY_KOKKOS=ON -DATOMICHECK_BENCHMARKS=OFF
  compile "$build" atomicheck atomicheck-faulty atomicheck-cause-tests
  ctest --test-dir "$build" --verbose --no-tests=error -R '^self\.FaultyKokkos$' >&2
}

lane_mutation() {
  install_packages python3 libgtest-dev
  unpack_default_kokkos
  local kokkos=${Kokkos_ROOT:-$deps/kokkos/usr}
  configure_lane "$kokkos" -DATOMICHECK_SELF_TESTS=OFF -DATOMICHECK_BENCHMARKS=OFF
  CMAKE_BUILD_PARALLEL_LEVEL=$jobs python3 -B "$root/unit_test/mutation/lane.py" --build "$build" \
    --headers "$(headers_of "$kokkos")" --compiler "$(cached "$build" CMAKE_CXX_COMPILER)" "${program_arguments[@]}"
}

# The quick part of the lane: check_type's kernels, and reduce_by_key and Scatter as C++17.
check_kokkos4_examples() {
  unpack_kokkos "$deps/kokkos4" "$(dpkg --print-architecture)" libtrilinos-kokkos-dev
  configure_lane "$deps/kokkos4/usr" -DATOMICHECK_SELF_TESTS=OFF -DATOMICHECK_BENCHMARKS=OFF
  compile "$build" atomicheck-types-example atomicheck-cxx17-{reduction,scatter} atomicheck-wide-link
  env -C "$build" bin/atomicheck-types-example >&2  # it saves its results where it runs
  "$build/bin/atomicheck-cxx17-reduction" >&2
  "$build/bin/atomicheck-cxx17-scatter" >&2
}

lane_kokkos4() {
  check_kokkos4_examples
  check_lane "$deps/kokkos4/usr"
  check_race_checker
}

lane_clang() {
  install_packages clang-19 libomp-19-dev
  unpack_default_kokkos
  check_lane "$deps/kokkos/usr" -DCMAKE_CXX_COMPILER=clang++-19
  compile "$build" all
  check_race_checker
}
