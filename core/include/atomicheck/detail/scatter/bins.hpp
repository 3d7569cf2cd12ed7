// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Where a scatter's values go until they are contributed.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "atomicheck/detail/reduce_by_key/host_items.hpp"
#include "atomicheck/detail/scatter/fixed_point_sum.hpp"
#include "atomicheck/detail/scatter/thread_pages.hpp"
#include "atomicheck/detail/scatter/warp.hpp"

namespace atomicheck::detail::scatter {

// The cells as plain numbers. A number's slot is its offset in memory, unless the cells are vectors
// whose components lie far apart, as in LayoutLeft. On CUDA those get slots side by side.
template <class Scalar>
struct Numbers {
  Scalar* data = nullptr;
  Index span = 0;
  bool has_gaps = false;
  Index column_stride = 0;
  int columns = 0;
  int width = 0;  // the slots of an interleaved vector, which fill whole sectors; otherwise 0
  Index strides[8] = {};

  KOKKOS_FUNCTION Index rows() const { return span - (columns - 1) * column_stride; }
  KOKKOS_FUNCTION Index slots() const { return width == 0 ? span : rows() * width; }
  KOKKOS_FORCEINLINE_FUNCTION Index slot_of(Index offset, int column) const {
    return width == 0 ? offset : (offset - column * column_stride) * width + column;
  }
};

template <class Total>
KOKKOS_FORCEINLINE_FUNCTION bool is_empty(Total bin) {
  return keyed::copy_bits<keyed::Word<Total>>(bin) == 0;
}

// Moves the shared bins into the cells.
template <class Sum, bool on_host>
struct AddSharedBins {
  using Total = typename Sum::Total;

  Sum sum;
  Numbers<typename Sum::Scalar> cells;

  KOKKOS_FUNCTION void operator()(Index slot) const {
    const Total total = sum.bins[slot];
    Total upper = 0;
    if constexpr (Sum::is_exact) {
      if (!on_host && slot == 0 && sum.events->has_overflowed != 0) Kokkos::abort(overflow_text());
      upper = sum.events->has_shared_totals != 0 ? sum.upper_bins[slot] : 0;
      if (upper != 0) sum.upper_bins[slot] = 0;
    }
    if (is_empty(total) && upper == 0) return;
    sum.bins[slot] = 0;
    Index offset = slot;
    if (cells.width != 0) {
      const auto place = static_cast<std::uint32_t>(slot);
      offset = place / cells.width + place % cells.width * cells.column_stride;
    }
    if constexpr (!Sum::is_exact) {
      sum.add_to_cell(cells.data[offset], total);
    } else if (!sum.add_to_cell(cells.data[offset], total, upper)) {
      on_host ? raise(sum.events->has_overflowed) : Kokkos::abort(overflow_text());
    }
  }
};

template <class Sum, class Device>
class Bins {
 public:
  using Execution = typename Device::execution_space;
  using Scalar = typename Sum::Scalar;
  using Total = typename Sum::Total;
  static constexpr bool has_pages = keyed::runs_on_host<Execution>;

  Bins() = default;

  // Without `exec`, Kokkos would allocate on the default device.
  Bins(const Execution& exec, const Numbers<Scalar>& cells, const Sum& sum)
      : cells_(cells), sum_(sum) {
    const Index slots = cells.slots();
    if constexpr (Sum::is_exact) {
      shared_ = decltype(shared_)(Kokkos::view_alloc(exec, "atomicheck::Scatter::bins"), 2 * slots);
      sum_.bins = shared_.data();
      sum_.upper_bins = shared_.data() + slots;
      events_ = decltype(events_)(Kokkos::view_alloc(exec, "atomicheck::Scatter::events"));
      sum_.events = events_.data();
    } else if (cells.width != 0) {
      shared_ = decltype(shared_)(Kokkos::view_alloc(exec, "atomicheck::Scatter::bins"), slots);
      sum_.bins = shared_.data();
    } else {
      sum_.bins = cells.data;
    }
    if constexpr (has_pages) pages_ = ThreadPages<Total>(slots, Execution().concurrency());
    Kokkos::fence("atomicheck::Scatter: before any instance may use its bins");
  }

  using Own = typename ThreadPages<Total>::Own;

  KOKKOS_FORCEINLINE_FUNCTION Own own() const {
    if constexpr (has_pages) {
      KOKKOS_IF_ON_HOST((return pages_.own();))
    }
    return {};
  }

  KOKKOS_FUNCTION const Numbers<Scalar>& cells() const { return cells_; }
  const Sum& sum() const { return sum_; }

  // Adds to the numbers from `offset` on: neighbours in memory, or interleaved columns.
  template <int... I, class... Values>
  KOKKOS_FORCEINLINE_FUNCTION void add([[maybe_unused]] const Own& own, Index offset, int column,
                                       [[maybe_unused]] std::integer_sequence<int, I...> each,
                                       Values... values) const {
    const Index slot = has_pages ? offset : cells_.slot_of(offset, column);
    if constexpr (Sum::is_exact) {
      if (__builtin_expect((int{sum_.is_large(values)} | ...), 0) != 0) {
        const Index step = cells_.width == 0 ? 1 : cells_.column_stride;
        ((values = sum_.is_large(values)
                       ? sum_.remainder_of(values, cells_.data + offset + I * step, slot + I)
                       : values),
         ...);
      }
    }
    Total totals[] = {sum_.total_of(values)...};
    if constexpr (has_pages) {
      KOKKOS_IF_ON_HOST((return add_on_host(own, slot, each, totals);))
    }
    if constexpr (!Sum::is_exact && sizeof...(I) == 1) {
      add_to_shared(Sum{cells_.data}, offset, totals);  // interleaving would gain nothing
    } else {
      add_to_shared(sum_, slot, totals);
    }
  }

  void contribute([[maybe_unused]] const Execution& exec) const {
    if (cells_.span == 0) return;
    if constexpr (has_pages) {
      Kokkos::fence("atomicheck::Scatter: before its pages are read");
      merge_pages(exec);
      if constexpr (Sum::is_exact) {
        if (events_().has_shared_totals != 0) add_shared_bins(exec);
        exec.fence("atomicheck::Scatter: after its contribution");
        if (std::exchange(events_(), {}).has_overflowed != 0)
          throw std::overflow_error(overflow_text());
      }
    } else if (shared_.size() != 0) {
      add_shared_bins(exec);
    }
  }

  std::size_t bytes() const {
    if constexpr (has_pages) return shared_.size() * sizeof(Total) + pages_.bytes();
    return shared_.size() * sizeof(Total);
  }

 private:
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add_to_shared(const Sum& sum, Index slot,
                                                 Total (&totals)[count]) const {
    if constexpr (has_pages && Sum::is_exact) raise(sum.events->has_shared_totals);
#ifdef ATOMICHECK_SCATTER_IN_WARPS
    add_in_warp(sum, slot, totals);
#else
    for (int i = 0; i < count; ++i) sum.add_to_shared(totals[i], slot + i);
#endif
  }

  template <int... I>
  __attribute__((always_inline)) void add_on_host(const Own& own, Index slot,
                                                  std::integer_sequence<int, I...> /*each*/,
                                                  const Total* totals) const {
    if (__builtin_expect(own.copy != nullptr, 1) != 0) {
      Total* bins = own.copy + slot;
      (sum_.add_in_kernel(bins[I], totals[I], slot + I), ...);
    } else if (Total* bins = own.table->bin_of(slot)) {
      (sum_.add_in_kernel(bins[I], totals[I], slot + I), ...);
    } else {
      (sum_.add_to_shared_on_host(totals[I], slot + I), ...);
    }
  }

  void add_shared_bins(const Execution& exec) const {
    Kokkos::parallel_for("atomicheck::Scatter::contribute",
                         keyed::Range<Execution>(exec, 0, cells_.slots()),
                         AddSharedBins<Sum, has_pages>{sum_, cells_});
  }

  // A thread's share of the slots is mostly that which it has filled, and still has in its cache.
  void merge_pages(const Execution& exec) const {
    if (pages_.threads() == 0) return;
    const Index blocks = keyed::divide_up(cells_.span, block);
    const auto threads =
        static_cast<int>(std::clamp<Index>(blocks * pages_.threads() / 16, 1, exec.concurrency()));
    keyed::on_each_thread(exec, threads, [&](int thread) {
      for (Index i = blocks * thread / threads; i < blocks * (thread + 1) / threads; ++i)
        merge_block(sum_, i * block, std::min(block, cells_.span - i * block));
    });
    pages_.reset();
  }

  // Takes a copy of the sum, so that the compiler knows that no store changes it.
  void merge_block(const Sum sum, Index first, Index count) const {
    Total totals[block] = {};
    Index filled = 0;
    const auto take = [&](Total* bins, Index size) {
      if (bins == nullptr) return;
      for_each_pair(totals, bins, size, [&](Total& total, Total& bin, Index i) {
        sum.add_to_own(total, std::exchange(bin, 0), first + i);
      });
      filled = std::max(filled, size);
    };
    for (int thread = 0; thread < pages_.threads(); ++thread) {
      take(pages_.bins_of(thread, first), count);
      take(pages_.overhang_of(thread, first), std::min<Index>(count, overhang));
    }
    if constexpr (Sum::is_exact) {
      // Each cell is rounded once, so all its bins must come together first.
      if (Kokkos::atomic_load(&events_().has_shared_totals) != 0) {
        for (Index i = 0; i < filled; ++i)
          sum.add_to_own(sum.bins[first + i], totals[i], first + i);
        return;
      }
    }
    if (cells_.has_gaps) {
      // What lies between the cells may be in use.
      for (Index i = 0; i < filled; ++i) {
        if (!is_empty(totals[i])) sum.add_to_cell(cells_.data[first + i], totals[i]);
      }
    } else {
      for_each_pair(cells_.data + first, totals, filled,
                    [&](Scalar& cell, Total total, Index /*i*/) { sum.add_to_cell(cell, total); });
    }
  }

  // In groups, which g++ vectorises at -O2.
  template <class To, class Join>
  static void for_each_pair(To* __restrict to, Total* __restrict from, Index count,
                            const Join& join) {
    constexpr int group = 16;
    Index done = 0;
    for (; done + group <= count; done += group) {
      for (Index i = 0; i < group; ++i) join(to[done + i], from[done + i], done + i);
    }
    for (; done < count; ++done) join(to[done], from[done], done);
  }

  static constexpr Index block = Index{1} << ThreadPages<Total>::least_shift;

  struct NoPages {};

  Numbers<Scalar> cells_;
  Sum sum_;
  Kokkos::View<Total*, Device> shared_;
  Kokkos::View<Events, Device> events_;
  std::conditional_t<has_pages, ThreadPages<Total>, NoPages> pages_;
};

}  // namespace atomicheck::detail::scatter
