// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the device kernels need of a team, through Kokkos alone. cuda_teams.hpp has a faster one.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/items.hpp"

// An array stays in registers only if its loops are unrolled.
#ifdef __CUDA_ARCH__
#define ATOMICHECK_UNROLL _Pragma("unroll")
#else
#define ATOMICHECK_UNROLL
#endif

namespace atomicheck::detail::keyed {

// So many neighbouring threads read neighbouring items. It need not be the hardware's number.
inline constexpr int warp_size = 32;

using InScratch = desul::MemoryScopeCore;
using InMemory = desul::MemoryScopeDevice;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T peek(const T* shared) {
  return *static_cast<const volatile T*>(shared);
}

inline constexpr int portable_team_size = 256;

template <class Member>
struct PortableTeam {
  const Member& member;
  void* scratch;

  KOKKOS_FUNCTION static int size() { return portable_team_size; }
  KOKKOS_FUNCTION int rank() const { return member.team_rank(); }
  KOKKOS_FUNCTION int league_rank() const { return member.league_rank(); }
  KOKKOS_FUNCTION void barrier() const { member.team_barrier(); }
  KOKKOS_FUNCTION bool barrier_any(bool mine) const {
    barrier();
    int count = mine ? 1 : 0;
    member.team_reduce(Kokkos::Sum<int>(count));
    return count != 0;
  }

  // True in at least one thread and in few, if it is in any. All threads call it.
  KOKKOS_FUNCTION bool speaks_for_any(bool mine) const { return barrier_any(mine) && rank() == 0; }

  // Kokkos has no votes and no shuffles, so each thread is on its own.
  KOKKOS_FUNCTION static bool any_in_warp(bool mine) { return mine; }
  template <class Key>
  KOKKOS_FUNCTION static bool has_runs(Key key, Key next_key, int /*lanes_per_item*/) {
    return key == next_key;
  }
  template <class Op, class Key, class T>
  KOKKOS_FUNCTION static bool merge_runs(const Op& /*op*/, Key /*slot*/, T& /*value*/,
                                         int /*lanes_per_item*/) {
    return true;
  }

  // Some value that the cell has held, which a cache may have kept.
  template <class T>
  KOKKOS_FUNCTION static T load_earlier_value(const T* cell) {
    return peek(cell);
  }
  template <class T, class Scope>
  KOKKOS_FUNCTION static void add(T* cell, T value, Scope scope) {
    desul::atomic_add(cell, value, desul::MemoryOrderRelaxed(), scope);
  }
  KOKKOS_FUNCTION static void add_to_quiet_bin(float* bin, float value) {
    add(bin, value, InScratch());
  }
  KOKKOS_FUNCTION static std::uint32_t fetch_add(std::uint32_t* cell, std::uint32_t value,
                                                 InScratch scope) {
    return desul::atomic_fetch_add(cell, value, desul::MemoryOrderRelaxed(), scope);
  }
  template <bool is_min, class T, class Scope>
  KOKKOS_FUNCTION static void extreme(T* cell, T value, Scope scope) {
    is_min ? desul::atomic_min(cell, value, desul::MemoryOrderRelaxed(), scope)
           : desul::atomic_max(cell, value, desul::MemoryOrderRelaxed(), scope);
  }
  template <class T, class Scope>
  KOKKOS_FUNCTION static T compare_exchange(T* cell, T expected, T wanted, Scope scope) {
    return desul::atomic_compare_exchange(cell, expected, wanted, desul::MemoryOrderRelaxed(),
                                          scope);
  }
};

template <class Kernel>
struct InPortableTeam {
  Kernel kernel;
  int scratch_bytes;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    kernel(PortableTeam<Member>{member, member.team_shmem().get_shmem_aligned(scratch_bytes, 64)});
  }
};

template <class Execution>
struct Teams {
  static constexpr int size = portable_team_size;

  const Execution& exec;

  // How many run at once.
  int resident() const { return std::max(1, static_cast<int>(exec.concurrency()) / (4 * size)); }
  int most_scratch_bytes() const { return 30 << 10; }

  template <class Kernel>
  void launch(int teams, int scratch_bytes, const Kernel& kernel) const {
    Kokkos::TeamPolicy<Execution, Kokkos::LaunchBounds<size>> policy(exec, teams, size);
    Kokkos::parallel_for("atomicheck::reduce_by_key",
                         policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes + 64)),
                         InPortableTeam<Kernel>{kernel, scratch_bytes});
  }

  // With portable_team_size threads on every device, and little scratch memory.
  template <class Kernel>
  void launch_small(int teams, int scratch_bytes, const Kernel& kernel) const {
    launch(teams, scratch_bytes, kernel);
  }
};

}  // namespace atomicheck::detail::keyed
