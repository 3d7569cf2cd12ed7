// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The source of gfx942.txt: hipcc -O2 -munsafe-fp-atomics with Clang 21, and llvm-objdump.
#include <hip/hip_runtime.h>
extern "C" __global__ void merged(float* sum, float x) { __hip_atomic_fetch_add(sum, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
extern "C" __global__ void not_merged(float* sums, float x) { __hip_atomic_fetch_add(sums + threadIdx.x, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
extern "C" __global__ void merged_varying(float* sum, const float* x) { __hip_atomic_fetch_add(sum, x[threadIdx.x], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
extern "C" __global__ void first_lane_by_hand(float* sum, float x) { if (__lane_id() == 0) __hip_atomic_fetch_add(sum + threadIdx.x / 64, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
extern "C" __global__ void uniform_max(float* sum, float x) { __hip_atomic_fetch_max(sum, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
