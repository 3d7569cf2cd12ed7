// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The templates and functions of Kokkos that the checker defines in its own way. The tag changes
// their symbols, so the linker cannot mix them with those of a library that was built without it.

#define ATOMICHECK_TAGGED __attribute__((abi_tag("race_check")))

namespace Kokkos {
// tools.hpp has these.
class InitializationSettings;
ATOMICHECK_TAGGED inline void initialize(int&, char*[]);
ATOMICHECK_TAGGED inline void initialize(const InitializationSettings&);

template <class...>
class ATOMICHECK_TAGGED TeamPolicy;

namespace Impl {
template <class, class...>
class ATOMICHECK_TAGGED TeamPolicyInternal;
template <class, class, class>
class ATOMICHECK_TAGGED ParallelFor;
template <class, class, class>
class ATOMICHECK_TAGGED ParallelReduce;
template <class, class, class>
class ATOMICHECK_TAGGED ParallelScan;
template <class, class, class, class>
class ATOMICHECK_TAGGED ParallelScanWithTotal;
}  // namespace Impl

namespace Experimental {
enum class UniqueTokenScope : int;
template <class, UniqueTokenScope>
class ATOMICHECK_TAGGED UniqueToken;
template <class, UniqueTokenScope>
class ATOMICHECK_TAGGED AcquireUniqueToken;
template <class, class, class, class, class, class, class>
class ATOMICHECK_TAGGED ScatterAccess;
}  // namespace Experimental
}  // namespace Kokkos

#undef ATOMICHECK_TAGGED

// tokens.hpp has these instead.
#define KOKKOS_OPENMP_UNIQUE_TOKEN_HPP
#define KOKKOS_SERIAL_UNIQUE_TOKEN_HPP
#define KOKKOS_THREADS_UNIQUETOKEN_HPP

#ifdef KOKKOS_ENABLE_OPENMP
#define ATOMICHECK_IF_OPENMP(MACRO) MACRO(Kokkos::OpenMP)
#else
#define ATOMICHECK_IF_OPENMP(MACRO)
#endif
#ifdef KOKKOS_ENABLE_THREADS
#define ATOMICHECK_IF_THREADS(MACRO) MACRO(Kokkos::Threads)
#else
#define ATOMICHECK_IF_THREADS(MACRO)
#endif
#ifdef KOKKOS_ENABLE_SERIAL
#define ATOMICHECK_IF_SERIAL(MACRO) MACRO(Kokkos::Serial)
#else
#define ATOMICHECK_IF_SERIAL(MACRO)
#endif
#define ATOMICHECK_FOR_EACH_SPACE(MACRO) \
  ATOMICHECK_IF_OPENMP(MACRO) ATOMICHECK_IF_THREADS(MACRO) ATOMICHECK_IF_SERIAL(MACRO)

#include <Kokkos_Core_fwd.hpp>
