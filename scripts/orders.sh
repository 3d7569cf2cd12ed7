# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# Judges the memory orders of a processor that need not be at hand: cross-compilers make assembly of
# the probes, and atomicheck-cross-codegen holds that against its rules and the processor's model.

codegen_build=$root/build/codegen
# By the name of its assembly, a compiler with its flags.
declare -A cross_compilers

# add_cross_compilers PROCESSOR TRIPLET [FLAGS]
add_cross_compilers() {
  local gcc gcc_flags='-fno-ipa-icf -fno-tree-vectorize' version
  local clang_flags='-fno-slp-vectorize -fno-unroll-loops -mllvm -inline-threshold=10000 -mllvm -ppc-asm-full-reg-names'
  gcc=$(gcc_major)
  [ "$1" != ppc64le ] || gcc_flags+=' -mregnames'
  # The tests for herd7 keep their own values in these.
  [ "$1" = ppc64le ] || set -- "$1" "$2" "$3 -ffixed-x25 -ffixed-x26 -ffixed-x27 -ffixed-x28"
  install_packages "g++-$gcc-$2"
  cross_compilers[$1.gcc$gcc]="$2-g++-$gcc $gcc_flags ${3:-}"
  for version in ${ATOMICHECK_CLANG_VERSIONS:-19}; do
    install_packages "clang-$version" "libomp-$version-dev"
    cross_compilers[$1.clang$version]="clang++-$version --target=$2 $clang_flags ${3:-}"
  done
}

# cross_compile NAME SOURCES FLAGS...: prints the assembly of those of unit_test/codegen.
cross_compile() {
  local compiler source
  read -ra compiler <<<"${cross_compilers[$1]}"
  for source in $2; do
    "${compiler[@]}" -std=c++20 -O2 -S -fPIE -fopenmp -fno-stack-protector -I"$root/core" \
      -DATOMICHECK_TYPES='""' "${@:3}" "$root/unit_test/codegen/$source.cpp" -o - || return
  done
}

# herd7 needs a newer C library than a stable system has, so a script starts it with its own.
unpack_herd7() {
  local folder=$deps/herd7 lib
  [ ! -e "$folder/herd7" ] || return 0
  unpack_packages "$folder" unstable "$(dpkg --print-architecture)" herdtools7 libc6 libgmp10
  find "$folder/usr/bin" ! -type d ! -name herd7 -delete
  lib=$(dirname "$(find "$folder" -name libc.so.6)")
  printf '#!/bin/bash\nexec %q --library-path %q %q -set-libdir %q "$@"\n' "$(find "$lib" -maxdepth 1 -name 'ld-linux*')" \
    "$lib" "$folder/usr/bin/herd7" "$folder/usr/share/herdtools7/herd" >"$folder/herd7"
  chmod +x "$folder/herd7"
  finish "$folder"
}

# make_codegen_folder FOLDER SOURCES FLAGS...: the program, and beside it all that it reads.
make_codegen_folder() {
  local name running=0
  mkdir -p "$1"
  ln -f "$codegen_build/bin/atomicheck-cross-codegen" "$1/"
  ln -sf "$deps/herd7/herd7" "$1/"
  for name in "${!cross_compilers[@]}"; do
    if [ $((++running)) -gt "$jobs" ]; then wait -n || true; fi
    { cross_compile "$name" "${@:2}" >"$1/$name.s" || rm "$1/$name.s"; } &
  done
  wait
  for name in "${!cross_compilers[@]}"; do [ -e "$1/$name.s" ] || die "could not compile the probes for $name"; done
}

headers_of() {
  local config
  config=$(find -L "$1" -maxdepth 5 -name KokkosCore_config.h -print -quit 2>/dev/null)
  [ -n "$config" ] || die "$1 holds no KokkosCore_config.h"
  dirname "$config"
}

# check_orders RESULTS_FILE
# Judges the headers of Kokkos_ROOT, or else Debian's. Then shows that it would notice a dropped order.
check_orders() {
  local folder=$build/codegen headers
  # The folder litmus stays, since herd7's answer to a test does not change.
  rm -rf "$folder"/*.s "$folder/weakened"
  unpack_default_kokkos
  headers=$(headers_of "${Kokkos_ROOT:-$deps/kokkos/usr}")
  unpack_herd7
  configure default "$codegen_build" "$deps/kokkos/usr" -DATOMICHECK_SELF_TESTS=OFF -DATOMICHECK_BENCHMARKS=OFF
  compile "$codegen_build" atomicheck-cross-codegen
  make_codegen_folder "$folder" 'host_probes ordered_probes litmus_probes' -isystem "$headers"
  "$folder/atomicheck-cross-codegen" --timeout 300 --json "$1"
  [ -n "${Kokkos_ROOT:-}" ] || check_dropped_orders "$folder" "$headers"
}
