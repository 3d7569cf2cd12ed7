#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The build refuses an include against the order of the parts, and the docs show that order.
# usage: parts.sh BUILD_FOLDER CMAKE
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

build=$1 cmake=$2

cp -r "$source"/{core,race,gate,scan,mpi,perf_test,unit_test} "$work"
manifest=$(<"$build/parts.cmake")
echo "${manifest//"$source/"/$work/}" >"$work/parts.cmake"
check=("$cmake" -DROOT="$work" -DPARTS="$work/parts.cmake" -P "$source/cmake/CheckIncludes.cmake")

exits_with 0 "${check[@]}"
echo '#include "atomicheck/engine/check.hpp"' >>"$work/core/atomicheck/model/call.hpp"
echo '#include "gate/policy.hpp"' >>"$work/scan/main.cpp"
echo '#include "atomicheck/model/absent.hpp"' >>"$work/gate/main.cpp"
exits_with 1 "${check[@]}"
says 'model may not use engine' 'scan may not use gate' 'absent.hpp, which is no file'

# With CUDA, whatever links Kokkos goes through nvcc, which cannot compile the libraries of core.
! grep -E 'KOKKOS_DEPENDENCE.* -o core/CMakeFiles/' "$build/compile_commands.json" >log || fail "a library links Kokkos"

# A build without benchmarks has no such part.
diff <(grep -v '^  bench ' "$build/parts.mermaid") <(grep -- '^  [a-z_]* --> ' "$source/docs/architecture.md" | grep -v '^  bench ') ||
  fail "the picture in docs/architecture.md differs from the build's parts"
