// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The compiler is told to read this before each file of a checked program. It includes Kokkos, and
// puts the checker's launches, teams and tokens in place of those of the host backends.

#pragma GCC system_header

#include "compiler.hpp"

// With DWARF 5, the addr2line of binutils 2.40 puts the lines of the first file that has
// code into the main file. This makes sure that none of the application's headers is that file.
#ifndef __clang__
__attribute__((used, no_reorder, no_sanitize("thread"))) static void atomicheck_first_code() {}
#endif

// g++ expands these in place after it has added the hooks. The standard library's algorithms use
// them.
#if defined(__cplusplus) && !defined(__clang__)
#include <string.h>
#define __builtin_memcpy ::memcpy
#define __builtin_memmove ::memmove
#define __builtin_memset ::memset
#endif

// CheckRaces.cmake also reaches libraries that do not use Kokkos, and merely have it on their path.
#if defined(__cplusplus) && __has_include(<Kokkos_Core.hpp>) && \
    (defined(KOKKOS_DEPENDENCE) || !defined(ATOMICHECK_MAY_LACK_KOKKOS))

#include <Kokkos_Macros.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL) || \
    defined(KOKKOS_ENABLE_OPENACC) || defined(KOKKOS_ENABLE_OPENMPTARGET) ||                    \
    defined(KOKKOS_ENABLE_HPX) || defined(KOKKOS_ENABLE_NEXTSILICON)
#error \
    "atomicheck's race checker runs on the host, and finds the races of a GPU there. Build with g++ or Clang, against a Kokkos that has only OpenMP, Threads or Serial."
#elif !defined(KOKKOS_VERSION) || KOKKOS_VERSION < 40100 || KOKKOS_VERSION >= 50300
#error \
    "atomicheck's race checker knows Kokkos 4.1 to 5.2. Build against one of those, or get a newer atomicheck."
#else

#define ATOMICHECK_RACE_CHECK 1

// The order matters: Kokkos's later headers call what the earlier ones declare.
// clang-format off
// As in Kokkos_Core.hpp, which lets only itself include its parts.
#define KOKKOS_IMPL_PUBLIC_INCLUDE
#define partition_space kokkos_partition_space  // instances.hpp has the checker's
#include "declarations.hpp"
#include "desul.hpp"
#include "nested.hpp"
#include "specialisations.hpp"
#include "tokens.hpp"
#undef KOKKOS_IMPL_PUBLIC_INCLUDE

#define KOKKOS_WORKGRAPHPOLICY_HPP  // work_graph.hpp includes it
#include <Kokkos_Core.hpp>
#undef partition_space

#include "containers.hpp"
#include "instances.hpp"
#include "tools.hpp"
#include "waiting.hpp"
#include "work_graph.hpp"
// clang-format on

#endif
#endif
