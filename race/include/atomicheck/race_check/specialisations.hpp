// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A backend specialises Kokkos's closures for Policy<Traits...>. Those for Policy<> and for
// Policy<First, Rest...> are more special, so they are chosen instead.

#include "launches.hpp"

#define ATOMICHECK_LIST(...) __VA_ARGS__

// PARAMETERS is empty, or starts with a comma.
#define ATOMICHECK_CLOSURE(SPACE, CLOSURE, CHECKED, PARAMETERS, ...) \
  template <class Functor ATOMICHECK_LIST PARAMETERS>                \
  class CLOSURE<Functor, __VA_ARGS__, SPACE>                         \
      : public atomicheck::race::CHECKED<Functor, __VA_ARGS__> {     \
   public:                                                           \
    using atomicheck::race::CHECKED<Functor, __VA_ARGS__>::CHECKED;  \
  };

#define ATOMICHECK_LOOPS(SPACE, PARAMETERS, ...)                              \
  ATOMICHECK_CLOSURE(SPACE, ParallelFor, CheckedFor, PARAMETERS, __VA_ARGS__) \
  ATOMICHECK_CLOSURE(SPACE, ParallelReduce, CheckedReduce, PARAMETERS, __VA_ARGS__)

#define ATOMICHECK_SCANS(SPACE, PARAMETERS, ...)                                   \
  template <class Functor ATOMICHECK_LIST PARAMETERS>                              \
  class ParallelScan<Functor, __VA_ARGS__, SPACE>                                  \
      : public atomicheck::race::CheckedScan<Functor, __VA_ARGS__, void> {         \
   public:                                                                         \
    using atomicheck::race::CheckedScan<Functor, __VA_ARGS__, void>::CheckedScan;  \
  };                                                                               \
  template <class Functor, class Total ATOMICHECK_LIST PARAMETERS>                 \
  class ParallelScanWithTotal<Functor, __VA_ARGS__, Total, SPACE>                  \
      : public atomicheck::race::CheckedScan<Functor, __VA_ARGS__, Total> {        \
   public:                                                                         \
    using atomicheck::race::CheckedScan<Functor, __VA_ARGS__, Total>::CheckedScan; \
  };

#define ATOMICHECK_SPECIALISE(SPACE)                                                     \
  template <class First, class... Rest>                                                  \
  class TeamPolicyInternal<SPACE, First, Rest...>                                        \
      : public atomicheck::race::CheckedTeamPolicy<SPACE, First, Rest...> {              \
   public:                                                                               \
    using atomicheck::race::CheckedTeamPolicy<SPACE, First, Rest...>::CheckedTeamPolicy; \
  };                                                                                     \
  ATOMICHECK_LOOPS(SPACE, (), RangePolicy<>)                                             \
  ATOMICHECK_LOOPS(SPACE, (), TeamPolicy<>)                                              \
  ATOMICHECK_SCANS(SPACE, (), RangePolicy<>)                                             \
  ATOMICHECK_LOOPS(SPACE, (, class First, class... Rest), RangePolicy<First, Rest...>)   \
  ATOMICHECK_LOOPS(SPACE, (, class First, class... Rest), MDRangePolicy<First, Rest...>) \
  ATOMICHECK_LOOPS(SPACE, (, class First, class... Rest), TeamPolicy<First, Rest...>)    \
  ATOMICHECK_SCANS(SPACE, (, class First, class... Rest), RangePolicy<First, Rest...>)

namespace Kokkos::Impl {

ATOMICHECK_FOR_EACH_SPACE(ATOMICHECK_SPECIALISE)

}  // namespace Kokkos::Impl

#undef ATOMICHECK_SPECIALISE
#undef ATOMICHECK_SCANS
#undef ATOMICHECK_LOOPS

// Before the backends, which include the pool or its bitset.
// clang-format off
#include "begin_unobserved.inc"
#include <Kokkos_MemoryPool.hpp>
#include "end_unobserved.inc"
// clang-format on

// The backends come only now, since they instantiate some of the above.
#include <KokkosCore_Config_DeclareBackend.hpp>

template <>
class Kokkos::Impl::TeamPolicyInternal<Kokkos::DefaultExecutionSpace>
    : public atomicheck::race::CheckedTeamPolicy<Kokkos::DefaultExecutionSpace> {
 public:
  using CheckedTeamPolicy::CheckedTeamPolicy;
};
