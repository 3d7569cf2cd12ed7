#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The build refuses an include against the order of the parts, and the docs show that order.
# usage: parts.sh SOURCE_FOLDER BUILD_FOLDER CMAKE
set -euo pipefail

source=$1 build=$2 cmake=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() { echo "parts: $*" >&2; exit 1; }

cp -r "$source"/{core,race,gate,scan,mpi,perf_test,unit_test} "$work"
manifest=$(<"$build/parts.cmake")
echo "${manifest//"$source/"/$work/}" >"$work/parts.cmake"
check() { "$cmake" -DROOT="$work" -DPARTS="$work/parts.cmake" -P "$source/cmake/CheckIncludes.cmake" 2>&1; }

check || fail "the sources themselves are refused"
echo '#include "atomicheck/engine/check.hpp"' >>"$work/core/atomicheck/model/call.hpp"
echo '#include "gate/policy.hpp"' >>"$work/scan/main.cpp"
echo '#include "atomicheck/model/absent.hpp"' >>"$work/gate/main.cpp"
! check >"$work/log" || fail "wrong includes are accepted"
for message in 'model may not use engine' 'scan may not use gate' 'absent.hpp, which is no file'; do
  tr -s ' \n' ' ' <"$work/log" | grep -qF "$message" || fail "no word of '$message'"
done

# A build without benchmarks has no such part.
diff <(grep -v '^  bench ' "$build/parts.mermaid") <(grep -- '^  [a-z_]* --> ' "$source/docs/architecture.md" | grep -v '^  bench ') ||
  fail "the picture in docs/architecture.md differs from the build's parts"
