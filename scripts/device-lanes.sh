# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# The lanes that compile for devices, and run nothing on one.

# Copies the default Kokkos, whose headers cover every backend, and switches the copy from OpenMP to
# Serial and a device. That compiles, but has no library to link.
# switch_kokkos BACKEND SETUP_HEADER ARCH ARCH_MACROS COMPILER_ID COMPILE_OPTIONS
switch_kokkos() {
  local folder=$deps/kokkos-${1,,} include macro
  unpack_default_kokkos
  [ ! -e "$folder/switched" ] || return 0
  claim "$folder"
  rm -rf "$folder"
  cp -a "$deps/kokkos" "$folder"
  include=$(dirname "$(find "$folder" -name KokkosCore_config.h)")
  sed -i '/define KOKKOS_ENABLE_OPENMP$/d' "$include/KokkosCore_config.h"
  for macro in ENABLE_SERIAL "ENABLE_$1" $4; do echo "#define KOKKOS_${macro/=/ }"; done \
    >>"$include/KokkosCore_config.h"
  sed -i "/_OPENMP.hpp/ { h; s/OPENMP/SERIAL/; p; g; s/OPENMP/$1/ }" "$include"/KokkosCore_Config_{Declare,Fwd}Backend.hpp
  echo "#include <setup/$2>" >>"$include/KokkosCore_Config_SetupBackend.hpp"
  echo "#define DESUL_ATOMICS_ENABLE_$1" >>"$include/desul/atomics/Config.hpp"
  sed -i -e "s/^set(Kokkos_DEVICES .*/set(Kokkos_DEVICES SERIAL;$1)/" -e "s/^set(Kokkos_ARCH .*/set(Kokkos_ARCH $3)/" \
    -e "s/^set(Kokkos_CXX_COMPILER_ID .*/set(Kokkos_CXX_COMPILER_ID $5)/" "$(find "$folder" -name KokkosConfigCommon.cmake)"
  sed -i 's/^find_dependency(OpenMP.*//I' "$(find "$folder" -name KokkosConfig.cmake)"
  echo "set_target_properties(Kokkos::kokkoscore PROPERTIES
    INTERFACE_LINK_LIBRARIES dl INTERFACE_COMPILE_OPTIONS \"$6\")" >>"$(find "$folder" -name KokkosTargets.cmake)"
  touch "$folder/switched"
  finish "$folder"
}

# Compiles the device sources, quickly since none will run, and reads the instructions.
# With ATOMICHECK_ALL_KERNELS set, those of the suite's own tests are among them.
check_device_lane() {
  configure_lane "$deps/kokkos-$lane/usr" -DCMAKE_CXX_FLAGS=-O0 "$@"
  compile "$build" atomicheck_kernels atomicheck-codegen atomicheck-codegen-planted \
    ${ATOMICHECK_ALL_KERNELS:+atomicheck_self_test_kernels}
  ctest --test-dir "$build" --output-on-failure --no-tests=error -R '^self\.codegen' >&2
  "$build/bin/atomicheck-codegen" --json "$build/results.json" "${program_arguments[@]}"
}

find_nvcc() {
  PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
  has nvcc || die "the $lane lane needs nvcc 12.2 or later: put it on PATH, or set CUDA_HOME"
}

# To unoptimised PTX: going on to machine code would double the time.
switch_to_cuda() {
  switch_kokkos CUDA Kokkos_Setup_Cuda.hpp HOPPER90 "ARCH_HOPPER ARCH_HOPPER90" NVIDIA \
    "-extended-lambda;-arch=compute_90;-Xcicc=-O0"
}

switch_to_hip() {
  switch_kokkos HIP Kokkos_Setup_HIP.hpp AMD_GFX90A 'ARCH_AMD_GFX90A ARCH_AMD_GPU="gfx90a"' HIPCC \
    "-fno-gpu-rdc;--offload-arch=gfx90a"
}

lane_cuda() {
  find_nvcc
  install_packages ccache
  switch_to_cuda
  CMAKE_CXX_COMPILER_LAUNCHER=$root/scripts/nvcc-launcher check_device_lane -DATOMICHECK_CODEGEN_ARCHITECTURES=sm_90
}

# Debian stable's HIP is too old for Kokkos, so this lane runs itself again inside Debian unstable.
lane_hip() {
  # One of each generation.
  local targets='gfx906;gfx908;gfx90a;gfx942;gfx1030;gfx1100;gfx1201'
  switch_to_hip
  if [ -z "${ATOMICHECK_IN_UNSTABLE:-}" ]; then
    in_unstable "hipcc ${build_packages[*]}" "$root/run" lane hip "${program_arguments[@]}"
  else
    check_device_lane -DCMAKE_CXX_COMPILER=hipcc "-DATOMICHECK_CODEGEN_ARCHITECTURES=$targets"
    hipcc -std=c++20 -O2 -Wall -Wextra -Werror --offload-arch=gfx942 --offload-arch=gfx1100 \
      "$root/scripts/rocjitsu-faults.hip" -o "$build/bin/rocjitsu-faults"
  fi
}

lane_sycl() {
  conda_packages "$deps/icpx" dpcpp_linux-64=2025.3.2
  switch_kokkos SYCL Kokkos_Setup_SYCL.hpp "" "" IntelLLVM "-fsycl;-fno-sycl-id-queries-fit-in-int;-fsycl-unnamed-lambda"
  configure_lane "$deps/kokkos-$lane/usr" -DCMAKE_CXX_COMPILER="$deps/icpx/bin/icpx" \
    -DCMAKE_CXX_FLAGS="-O0 --gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"
  compile "$build" atomicheck_kernels ${ATOMICHECK_ALL_KERNELS:+atomicheck_self_test_kernels}
}

# check_sample TARGET COMPILER...: holds atomicheck-scan to the sample as that command compiles it.
check_sample() {
  local level
  for level in -O2 -O3; do
    say "the sample for $1 at $level"
    "${@:2}" -std=c++20 "$level" "$root/unit_test/self/scan/sample.cpp" -o "$build/sample-$1$level" ||
      die "could not compile the sample for $1"
    ATOMICHECK_SAMPLE_TARGET=$1 ATOMICHECK_SAMPLE=$build/sample-$1$level \
      "$build/bin/atomicheck-scan-tests" --gtest_brief=1 --gtest_filter='ScanSample.*' >&2
  done
}

lane_scan() {
  local headers=usr/include/kokkos nvcc
  find_nvcc
  install_packages "g++-$(gcc_major)-aarch64-linux-gnu" llvm
  has cuobjdump || conda_packages "$deps/cuobjdump" cuda-cuobjdump cuda-nvdisasm
  PATH=$PATH:$deps/cuobjdump/bin
  switch_to_cuda
  switch_to_hip
  unpack_kokkos "$deps/arm64" arm64 libkokkos-dev
  configure_lane "$deps/kokkos/usr" -DATOMICHECK_BENCHMARKS=OFF
  compile "$build" atomicheck-scan-tests
  check_sample x86_64 g++ -g1 -fopenmp -fPIC -shared -isystem "$deps/kokkos/$headers"
  check_sample arm64 "aarch64-linux-gnu-g++-$(gcc_major)" -g1 -fopenmp -fPIC -shared -isystem "$deps/arm64/$headers"
  nvcc=(nvcc -x cu -c -extended-lambda -lineinfo -isystem "$deps/kokkos-cuda/$headers")
  check_sample sm_90 "${nvcc[@]}" -gencode arch=compute_90,code=sm_90
  check_sample compute_90 "${nvcc[@]}" -gencode arch=compute_90,code=compute_90
  check_sample gfx90a in_unstable "hipcc ${build_packages[*]}" \
    hipcc -x hip -c -g1 --offload-arch=gfx90a -isystem "$deps/kokkos-hip/$headers"
}
