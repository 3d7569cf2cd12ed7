// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kokkos's containers whose safety rests on what the checker cannot see: which thread runs, or an
// algorithm that tolerates stale reads.

#include <Kokkos_Core.hpp>
#include <Kokkos_Functional.hpp>
#include <iomanip>
#include <utility>

#include "runtime.hpp"
#include "spaces.hpp"

// clang-format off
#include "begin_unobserved.inc"
#include <Kokkos_Bitset.hpp>
#include <Kokkos_UnorderedMap.hpp>
// A pool needs a state for each thread of a team, and not for each core.
#define concurrency() concurrency() + atomicheck::race::largest_team
#include <Kokkos_Random.hpp>
#undef concurrency
#include "end_unobserved.inc"
// clang-format on

// The first state that is free, as on a GPU. A host backend takes that of the running thread.
template <class Space, class Memory>
struct Kokkos::Impl::Random_UniqueIndex<Kokkos::Device<Space, Memory>> {
  using locks_view_type = View<int**, Device<Space, Memory>>;

  __attribute__((no_sanitize("thread"))) static int get_state_idx(const locks_view_type& locks) {
    atomicheck::race::note_arbitrary_choice();
    const atomicheck::race::Unobserved unobserved;
    for (std::size_t state = 0; state < locks.extent(0); ++state) {
      if (__atomic_exchange_n(&locks(state, 0), 1, __ATOMIC_ACQUIRE) == 0)
        return static_cast<int>(state);
    }
    return 0;
  }
};

namespace Kokkos::Experimental {
// Keeps as many copies in a ScatterView as a library without the checker expects.
template <class Space, UniqueTokenScope>
struct ThreadToken {
  int size() const { return Space().concurrency(); }
  int acquire() const { return Space::impl_hardware_thread_id(); }
  void release(int) const {}
  using size_type = int;
};
}  // namespace Kokkos::Experimental

#define UniqueToken ThreadToken
#include <Kokkos_ScatterView.hpp>
#undef UniqueToken

// That has opened this namespace, which hides the outer one from headers such as Kokkos_Graph.hpp.
namespace Kokkos::Impl::Experimental {
using namespace Kokkos::Experimental;
}

namespace atomicheck::race {

// An update of a thread's own copy of a cell, which counts as an atomic on one copy for all.
template <class Value, class T>
class ScatterUpdate {
 public:
  explicit ScatterUpdate(T& cell) : cell_(cell) {}

  void operator+=(const T& operand) {
    apply([&](auto& value) { value += operand; });
  }
  void operator-=(const T& operand) {
    apply([&](auto& value) { value -= operand; });
  }
  void operator*=(const T& operand) {
    apply([&](auto& value) { value *= operand; });
  }
  void operator/=(const T& operand) {
    apply([&](auto& value) { value /= operand; });
  }
  void operator++() {
    apply([](auto& value) { ++value; });
  }
  void operator--() {
    apply([](auto& value) { --value; });
  }
  void operator++(int) { ++*this; }
  void operator--(int) { --*this; }
  void update(const T& operand) {
    apply([&](auto& value) { value.update(operand); });
  }
  void reset() { Value(cell_).reset(); }
  T& reference() const { return cell_; }

 private:
  template <class Update>
  void apply(const Update& change) {
    const AtomicCall call(&cell_, "ScatterView", desul::MemoryOrderRelaxed(),
                          desul::MemoryScopeDevice());
    Value value(cell_);
    change(value);
  }

  T& cell_;
};

}  // namespace atomicheck::race

namespace Kokkos::Experimental {

// Without atomics, a ScatterView is safe if each thread has a copy, or if Serial chose so itself.
#define ATOMICHECK_SCATTER_ACCESS(DUPLICATION, IS_SAFE, ...)                                     \
  template <class Data, class Op, class Device, class Layout, class Contribution>                \
  class ScatterAccess<Data, Op, Device, Layout, DUPLICATION, Contribution, ScatterNonAtomic> {   \
   public:                                                                                       \
    using view_type = ScatterView<Data, Layout, Device, Op, DUPLICATION, Contribution>;          \
    using original_value_type = typename view_type::original_value_type;                         \
    using Plain = Kokkos::Impl::Experimental::ScatterValue<original_value_type, Op, Device,      \
                                                           ScatterNonAtomic>;                    \
    using value_type =                                                                           \
        std::conditional_t<IS_SAFE, atomicheck::race::ScatterUpdate<Plain, original_value_type>, \
                           Plain>;                                                               \
    ScatterAccess(const view_type& view) : view_(view) {}                                        \
    template <class... Indices>                                                                  \
    value_type operator()(Indices... indices) const {                                            \
      return value_type(view_.at(__VA_ARGS__));                                                  \
    }                                                                                            \
    template <class Index>                                                                       \
    value_type operator[](Index index) const {                                                   \
      return (*this)(index);                                                                     \
    }                                                                                            \
                                                                                                 \
   private:                                                                                      \
    const view_type& view_;                                                                      \
  };

ATOMICHECK_SCATTER_ACCESS(ScatterDuplicated, true, 0, indices...)
ATOMICHECK_SCATTER_ACCESS(ScatterNonDuplicated,
                          atomicheck::race::is_serial<typename Device::execution_space>, indices...)
#undef ATOMICHECK_SCATTER_ACCESS

}  // namespace Kokkos::Experimental
