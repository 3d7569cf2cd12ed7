// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The ways to write a keyed reduction in Kokkos. Each says where it `applies`, and `prepare`
// allocates what it needs and returns the launch.

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#include <functional>
#include <memory>

#include "atomicheck/bench/problem.hpp"
#include "atomicheck/reduce_by_key.hpp"

namespace atomicheck::detail::bench {

using Launch = std::function<void()>;

// What a strategy is judged against, and how many cells it can take.
struct Strategy {
  static constexpr bool is_atomic = true;
  template <class P>
  static constexpr bool applies = true;
  template <class P>
  static bool fits(int /*cells*/) {
    return true;
  }
};

template <class P, class AddItem>
struct EachItem {
  P p;
  AddItem step;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const int key = p.keys[i];
    for (int component = 0; component < p.components(); ++component)
      step(p, key, component, p.value(i, component));
  }
};

template <class P, class AddItem>
void for_each_item(const P& p, const AddItem& step) {
  Kokkos::parallel_for("reduce", Range<typename P::Execution>(0, p.count),
                       EachItem<P, AddItem>{p, step});
}

template <class P, unsigned traits = 0>
using CellView = Kokkos::View<typename P::T*, typename P::Execution,
                              Kokkos::MemoryTraits<Kokkos::Unmanaged | traits>>;

struct Direct : Strategy {
  static constexpr const char* name = "direct";
  template <class P, class T>
  KOKKOS_FUNCTION void operator()(const P& p, int key, int component, T value) const {
    P::Op::direct(&p.cell(key, component), value);
  }
  template <class P>
  static Launch prepare(const P& p) {
    return [p] { for_each_item(p, Direct{}); };
  }
};

struct ThroughView : Strategy {
  static constexpr const char* name = "view";
  template <class P>
  static constexpr bool applies = is_sum<typename P::Op>;
  template <class P, class T>
  KOKKOS_FUNCTION void operator()(const P& p, int key, int /*component*/, T value) const {
    CellView<P, Kokkos::Atomic>(p.cells, p.cell_count)(key) += value;
  }
  template <class P>
  static Launch prepare(const P& p) {
    return [p] { for_each_item(p, ThroughView{}); };
  }
};

template <bool duplicated>
struct Scatter : Strategy {
  static constexpr const char* name = duplicated ? "scatter_duplicated" : "scatter_atomic";
  static constexpr bool is_atomic = !duplicated;
  // A device has too many threads to give each a copy.
  template <class P>
  static constexpr bool applies =
      !is_half<typename P::T> && (!duplicated || runs_on_host<typename P::Execution>);

  template <class P, class View>
  struct AddItem {
    P p;
    View view;
    KOKKOS_FUNCTION void operator()(std::int64_t i) const {
      const auto access = view.access();
      const int key = p.keys[i];
      if constexpr (P::has_components) {
        for (int component = 0; component < p.columns; ++component)
          access(key, component).update(p.value(i, component));
      } else {
        access(key).update(p.value(i, 0));
      }
    }
  };

  template <class P>
  static Launch prepare(const P& p) {
    namespace ke = Kokkos::Experimental;
    using View = ke::ScatterView<
        typename P::template Data<typename P::T>, typename P::Execution::array_layout,
        typename P::Execution, typename P::Op::Scatter,
        std::conditional_t<duplicated, ke::ScatterDuplicated, ke::ScatterNonDuplicated>,
        std::conditional_t<duplicated, ke::ScatterNonAtomic, ke::ScatterAtomic>>;
    auto cells = p.view_of(p.cells, p.cell_count);
    return [p, cells, view = View(cells)]() mutable {
      view.reset_except(cells);
      Kokkos::parallel_for("reduce", Range<typename P::Execution>(0, p.count),
                           AddItem<P, View>{p, view});
      ke::contribute(cells, view);
    };
  }
};

// Reads the keys too, so that it moves as many bytes as the others.
struct ParallelReduce : Strategy {
  static constexpr const char* name = "parallel_reduce";
  static constexpr bool is_atomic = false;
  template <class P>
  static constexpr bool applies = !is_half<typename P::T>;
  template <class P>
  static bool fits(int cells) {
    return cells == 1;
  }

  template <class P>
  struct AddItem {
    P p;
    KOKKOS_FUNCTION void operator()(std::int64_t i, typename P::T& total) const {
      if (p.keys[i] == 0) total = P::Op::combine(total, typename P::T(p.values[i]));
    }
  };

  template <class P>
  static Launch prepare(const P& p) {
    return [p] {
      typename P::T total{};
      Kokkos::parallel_reduce("reduce", Range<typename P::Execution>(0, p.count), AddItem<P>{p},
                              typename P::Op::template Reducer<typename P::T>(total));
      Kokkos::deep_copy(CellView<P>(p.cells, 1), total);
    };
  }
};

// The installed header, with a workspace that it keeps.
template <bool is_reproducible>
struct ReduceByKey : Strategy {
  static constexpr const char* name = is_reproducible ? "reproducible" : "tuned";
  static constexpr bool is_atomic = false;
  template <class P>
  static constexpr bool applies =
      !is_reproducible || (is_sum<typename P::Op> && has_fractions<typename P::T>);

  template <class P, class... Options>
  static void call(const P& p, Options&... options) {
    using Execution = typename P::Execution;
    const Kokkos::View<const int*, Execution> keys(p.keys, p.count);
    const auto cells = p.view_of(p.cells, p.cell_count);
    if constexpr (P::counts) {
      reduce_by_key(Execution(), keys, ones, cells, options...);
    } else {
      reduce_by_key(Execution(), keys, p.view_of(p.values, p.count), cells, options...);
    }
  }

  template <class P>
  static Launch prepare(const P& p) {
    return [p, workspace =
                   std::make_shared<ReduceByKeyWorkspace<typename P::Execution::memory_space>>()] {
      if constexpr (is_reproducible) {
        call(p, *workspace, reproducible);
      } else if constexpr (is_sum<typename P::Op>) {
        call(p, *workspace);
      } else if constexpr (std::is_same_v<typename P::Op, Min>) {
        call(p, *workspace, atomicheck::minimum);
      } else {
        call(p, *workspace, atomicheck::maximum);
      }
    };
  }
};

}  // namespace atomicheck::detail::bench
