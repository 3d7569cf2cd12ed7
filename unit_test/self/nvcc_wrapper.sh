#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Tests which sources a made-up nvcc_wrapper compiles itself, and that other launchers still get all.
# usage: nvcc_wrapper.sh CMAKE [CMAKE_ARGUMENTS]
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

cmake=$1

# Like Kokkos's, it may warn before it shows a command.
cat >nvcc_wrapper <<'SCRIPT'
#!/usr/bin/env bash
case " $* " in
  *" --host-only --nvcc-wrapper-show "*) printf 'a warning\nc++'; printf ' %q' "${@:1:$#-2}" ;;
  *" --nvcc-wrapper-show "*) echo "nvcc -ccbin c++ $*" ;;
  *) exec c++ -DBY_NVCC "$@" ;;
esac
SCRIPT
cat >launcher <<'SCRIPT'
#!/usr/bin/env bash
exec "$@" -DLAUNCHED
SCRIPT
chmod +x nvcc_wrapper launcher

cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.22)
project(wrapped LANGUAGES CXX)
set(CMAKE_CXX_COMPILER_LAUNCHER "$work/launcher")
include("$source/cmake/NvccWrapper.cmake")
add_compile_definitions(TEXT="a, b")
add_library(plain OBJECT source.cpp)
add_library(kernels OBJECT source.cpp)
target_compile_definitions(kernels PRIVATE KOKKOS_DEPENDENCE)
CMAKE
cat >source.cpp <<'SOURCE'
#if defined(KOKKOS_DEPENDENCE) != defined(BY_NVCC) || !defined(LAUNCHED)
#error "the wrong compiler, or no launcher"
#endif
static_assert(sizeof TEXT == sizeof "a, b", "the macro was quoted wrongly");
SOURCE

"$cmake" -S . -B out -DCMAKE_CXX_COMPILER="$work/nvcc_wrapper" "${@:2}"
"$cmake" --build out
