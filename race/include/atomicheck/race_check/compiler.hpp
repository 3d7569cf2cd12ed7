// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Refuses the compilers and flags with which the checker cannot work.

#ifdef __has_feature
#define ATOMICHECK_HAS(FEATURE) __has_feature(FEATURE)
#else
#define ATOMICHECK_HAS(FEATURE) 0
#endif

#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION) || \
    defined(__NVCOMPILER) || defined(__INTEL_COMPILER) || !defined(__GNUC__)
#error \
    "atomicheck's race checker runs on the host, and finds the races of a GPU there. Build with g++ or Clang, against a Kokkos that has only OpenMP, Threads or Serial."
#elif defined(__clang__) ? __clang_major__ < 11 : __GNUC__ < 11
#error \
    "atomicheck's race checker needs g++ 11 or Clang 11. Build with one of those, or a later one."
#elif __SIZEOF_POINTER__ != 8
#error "atomicheck's race checker needs 64 bits. Check a 64-bit build of the same sources."
#elif defined(ATOMICHECK_OTHER_SANITIZER) || ATOMICHECK_HAS(address_sanitizer) || \
    ATOMICHECK_HAS(hwaddress_sanitizer) || ATOMICHECK_HAS(memory_sanitizer)
#error \
    "atomicheck's race checker cannot share a program with another sanitizer. Remove that -fsanitize flag, and give each a build of its own."
#endif

#undef ATOMICHECK_HAS
