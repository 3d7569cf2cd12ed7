// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The ways for a kernel to add to shared cells, and a row for each.

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#include <functional>

#include "atomicheck/backend/runs_on_cpu.hpp"
#include "atomicheck/bench/arrays.hpp"
#include "atomicheck/bench/row.hpp"
#include "atomicheck/bench/scatter_kernels.hpp"
#include "atomicheck/scatter.hpp"

namespace atomicheck::detail::bench {

// Through anything whose elements take +=.
template <class Target>
struct ToElements {
  const Target& target;

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void add(double value, Indices... indices) const {
    target(indices...) += value;
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_vector(int cell, double x, double y, double z) const {
    add(x, cell, 0);
    add(y, cell, 1);
    add(z, cell, 2);
  }
};

template <class Target>
struct ToVectors : ToElements<Target> {
  KOKKOS_FORCEINLINE_FUNCTION void add_vector(int cell, double x, double y, double z) const {
    this->target(cell) += {x, y, z};
  }
};

template <class Cells>
struct ToAtomics {
  const Cells& cells;

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void add(double value, Indices... indices) const {
    Kokkos::atomic_add(&cells(indices...), value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_vector(int cell, double x, double y, double z) const {
    for (int d = 0; d < 3; ++d) add(d == 0 ? x : d == 1 ? y : z, cell, d);
  }
};

// No scatter: an iteration keeps one number that depends on all its values.
struct ToRegister {
  double sum = 0;
  double last = 0;

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void add(double value, Indices... /*indices*/) {
    sum += Kokkos::abs(value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_vector(int /*cell*/, double x, double y, double z) {
    last = x + y + z;  // the atom's own force comes last, and has all the others in it
  }
};

enum class Adding { direct, scatter_view, scatter, none };

template <Adding adding, class Kernel, class Target>
struct Iteration {
  Kernel kernel;
  Target target;

  KOKKOS_FUNCTION void operator()(int i) const {
    if constexpr (adding == Adding::direct) {
      ToAtomics<Target> to{target};
      kernel(i, to);
    } else if constexpr (adding == Adding::none) {
      ToRegister to;
      kernel(i, to);
      target(i) = to.sum + to.last;
    } else {
      const auto access = target.access();
      using Access = decltype(access);
      std::conditional_t<adding == Adding::scatter, ToVectors<Access>, ToElements<Access>> to{
          access};
      kernel(i, to);
    }
  }
};

// A kernel's input, and the results of running it in order on the host.
template <class Execution, template <class, class> class KernelIn>
struct ScatterProblem {
  using Layout = typename Execution::array_layout;
  using OnHost = KernelIn<Layout, Kokkos::HostSpace>;
  using Kernel = KernelIn<Layout, typename Execution::memory_space>;
  using Cells = Kokkos::View<typename Kernel::Cells, Layout, Execution>;

  int items = 0;
  Kernel kernel;
  Array<double, Execution> cells;
  Array<double, Execution> without_scatter;

  // Keeps one size, since they are slow to make.
  static const ScatterProblem& of_size(int items) {
    static ScatterProblem kept;
    if (kept.items == 0) Kokkos::push_finalize_hook([] { kept = {}; });
    if (kept.items == items) return kept;
    const OnHost on_host = OnHost::make(items);
    const Kokkos::View<typename Kernel::Cells, Layout, Kokkos::HostSpace> sums("sums",
                                                                               on_host.extents());
    const Kokkos::View<double*, Kokkos::HostSpace> own("own", items);
    for (int i = 0; i < items; ++i) {
      ToElements<decltype(sums)> to{sums};
      on_host(i, to);
      ToRegister to_own;
      on_host(i, to_own);
      own(i) = to_own.sum + to_own.last;
    }
    kept = {items, on_host.template in<typename Execution::memory_space>(),
            allocate<double, Execution>(sums.size()), allocate<double, Execution>(items)};
    Kokkos::deep_copy(kept.cells, decltype(own)(sums.data(), sums.size()));
    Kokkos::deep_copy(kept.without_scatter, own);
    return kept;
  }

  template <Adding adding, class Target>
  void launch(const Target& target) const {
    Kokkos::parallel_for(Kernel::name, Kokkos::RangePolicy<Execution>(0, items),
                         Iteration<adding, Kernel, Target>{kernel, target});
  }
};

// The order of a sum changes its last few bits, and one lost value changes far more.
struct CountWrong {
  const double* got;
  const double* wanted;
  double tolerance;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& wrong) const {
    wrong += Kokkos::abs(got[i] - wanted[i]) <= tolerance ? 0 : 1;
  }
};

template <class Execution, class Results>
Work work_on(const Results& results, const Array<double, Execution>& wanted, double bound,
             std::function<void()> launch) {
  return {[results] { Kokkos::deep_copy(results, 0); },
          [launch = std::move(launch)] {
            launch();
            Kokkos::fence();
          },
          [results, wanted, bound] {
            std::int64_t wrong = 0;
            Kokkos::parallel_reduce("verify", Range<Execution>(0, wanted.size()),
                                    CountWrong{results.data(), wanted.data(), 1e-12 * bound},
                                    wrong);
            return wrong == 0;
          }};
}

template <class Problem, bool duplicated>
std::function<void()> through_scatter_view(const Problem& problem,
                                           const typename Problem::Cells& cells) {
  namespace ke = Kokkos::Experimental;
  using Cells = typename Problem::Cells;
  using View = ke::ScatterView<
      typename Cells::data_type, typename Cells::array_layout, typename Cells::execution_space,
      ke::ScatterSum,
      std::conditional_t<duplicated, ke::ScatterDuplicated, ke::ScatterNonDuplicated>,
      std::conditional_t<duplicated, ke::ScatterNonAtomic, ke::ScatterAtomic>>;
  return [&problem, own = cells, view = View(cells)]() mutable {
    view.reset_except(own);
    problem.template launch<Adding::scatter_view>(view);
    ke::contribute(own, view);
  };
}

template <class Problem, class AnyScatter>
std::function<void()> through_scatter(const Problem& problem, const AnyScatter& scatter) {
  return [&problem, scatter] {
    problem.template launch<Adding::scatter>(scatter);
    scatter.contribute(typename AnyScatter::execution_space());
  };
}

template <class Execution, template <class, class> class KernelIn>
void add_scatter_rows(Rows& rows) {
  using Problem = ScatterProblem<Execution, KernelIn>;
  using Kernel = typename Problem::Kernel;
  using Cells = typename Problem::Cells;
  const int count = runs_on_cpu<Execution>() ? Kernel::items_on_cpu : Kernel::items_on_gpu;
  const RowName name = RowName("scatter")
                           .with("space", space_name<Execution>())
                           .with("kernel", Kernel::name)
                           .with("items", std::to_string(count));
  const auto add_row = [&](const char* strategy, std::function<Work(const Problem&)> prepare) {
    Row row{name.with("strategy", strategy), bandwidth_row(space_name<Execution>()), true, count,
            false};
    row.prepare = [prepare = std::move(prepare)](std::int64_t items) {
      return prepare(Problem::of_size(static_cast<int>(items)));
    };
    rows.push_back(std::move(row));
  };
  const auto add_strategy = [&](const char* strategy,
                                std::function<void()> (*launch_of)(const Problem&, const Cells&)) {
    add_row(strategy, [launch_of](const Problem& problem) {
      const Cells cells("cells", problem.kernel.extents());
      return work_on<Execution>(cells, problem.cells, Kernel::bound, launch_of(problem, cells));
    });
  };

  add_strategy("direct", [](const Problem& problem, const Cells& cells) -> std::function<void()> {
    return [&problem, cells] { problem.template launch<Adding::direct>(cells); };
  });
  add_strategy("scatter_atomic", through_scatter_view<Problem, false>);
  if constexpr (runs_on_host<Execution>)
    add_strategy("scatter_duplicated", through_scatter_view<Problem, true>);
  add_strategy("scatter", [](const Problem& problem, const Cells& cells) {
    return through_scatter(problem, atomicheck::Scatter<Cells>(cells));
  });
  add_strategy("scatter_reproducible", [](const Problem& problem, const Cells& cells) {
    return through_scatter(problem, ReproducibleScatter<Cells>(cells, Kernel::bound));
  });
  add_row("none", [](const Problem& problem) {
    const auto own = allocate<double, Execution>(problem.items);
    return work_on<Execution>(own, problem.without_scatter, Kernel::bound,
                              [&problem, own] { problem.template launch<Adding::none>(own); });
  });
}

}  // namespace atomicheck::detail::bench
