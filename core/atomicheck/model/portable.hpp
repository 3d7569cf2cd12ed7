// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The model and the oracles run on devices too, yet most files that include them never see Kokkos.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define ATOMICHECK_PORTABLE __host__ __device__
#else
#define ATOMICHECK_PORTABLE
#endif

// For constant expressions, which KOKKOS_IF_ON_DEVICE is not under OpenACC.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define ATOMICHECK_IN_DEVICE_PASS true
#else
#define ATOMICHECK_IN_DEVICE_PASS false
#endif

// For the big switches over operations: one copy serves every kernel of a source file.
#define ATOMICHECK_OUT_OF_LINE ATOMICHECK_PORTABLE __attribute__((noinline))

// nvcc reports its host compiler's builtins, and cannot parse this one.
#if __has_builtin(__builtin_clear_padding) && !defined(__NVCC__)
#define ATOMICHECK_HAS_CLEAR_PADDING
#endif
