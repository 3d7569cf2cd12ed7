// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <vector>

#include "atomicheck/detail/reduce_by_key/buffer.hpp"
#include "atomicheck/detail/reduce_by_key/host_items.hpp"

namespace atomicheck::detail::keyed {

// Deals blocks of cells out to threads: in order, or by a hash so that a busy region is shared.
class Owners {
 public:
  Owners(Index cell_count, int threads, bool in_order)
      : threads_(threads), ordered_cells_(in_order ? cell_count : 0) {
    while (in_order && cell_count >> shift_ >= 1 << 16) ++shift_;
    if (in_order) factor_ = UINT32_MAX / static_cast<std::uint32_t>((cell_count >> shift_) + 1);
  }

  int of(std::size_t cell) const {
    const std::uint32_t place = static_cast<std::uint32_t>(cell >> shift_) * factor_;
    return static_cast<int>(place * threads_ >> 32);
  }

  // In order, a thread owns the cells from its first to the first of the next. Otherwise this is 0.
  std::size_t first_of(int thread) const {
    std::size_t low = 0;
    for (std::size_t high = ordered_cells_; low < high;) {
      const std::size_t middle = low + (high - low) / 2;
      if (of(middle) < thread) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

 private:
  std::uint64_t threads_;
  std::size_t ordered_cells_;
  int shift_ = 6;
  std::uint32_t factor_ = 0x9e3779b1;
};

// Each cell has one owner. A thread joins the items of its own cells at once, and queues the others
// for their owners. So the memory does not grow with the cells.
template <class Op, class Items, class Target>
struct OwnerComputes {
  using Value = typename Items::Value;

  struct Queues {
    Index* items;  // one queue for each owner
    Index capacity;
    Index* sizes;
  };

  static void join(const Op& op, const Items& items, const Target& cells, Index item,
                   std::size_t cell) {
    join_item(op, items, item,
              [&](int slot) -> Value& { return cells(static_cast<Index>(cell), slot); });
  }

  // Returns how far it came before a queue was full.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): no store can change a copy
  __attribute__((flatten)) static Index join_own(const Op op, const Items items, const Target cells,
                                                 const Owners owners, int thread, Index begin,
                                                 Index end, const Queues queues) {
    bool skipped = false;
    const std::uint64_t first = owners.first_of(thread);
    const std::uint64_t own = owners.first_of(thread + 1) - first;
    for (std::size_t cell = 0; begin < end; ++begin) {
      // For keys that follow the items, one comparison tests both the range and the owner.
      for (; begin < end && cell_of(items, begin) - first < own; ++begin)
        join(op, items, cells, begin, cell_of(items, begin));
      if (begin == end) break;
      if (!find_cell(items, begin, cells.count, cell)) {
        skipped |= !items.is_in_range(items.key(begin));
        continue;
      }
      const int owner = owners.of(cell);
      if (owner == thread) {
        join(op, items, cells, begin, cell);
      } else {
        if (queues.sizes[owner] == queues.capacity) break;
        queues.items[owner * queues.capacity + queues.sizes[owner]++] = begin;
      }
    }
    if (skipped) *items.skipped_a_key = true;
    return begin;
  }

  __attribute__((flatten)) static void join_queued(const Op& op, const Items& items,
                                                   const Target& cells, const Index* queue,
                                                   Index size) {
    for (Index i = 0; i < size; ++i) join(op, items, cells, queue[i], cell_of(items, queue[i]));
  }

  template <class Execution, class MemorySpace>
  static void run(const Execution& exec, int threads, const Op& op, const Items& items,
                  const Target& cells, const Owners& owners, Buffer<MemorySpace>& buffer) {
    const Index capacity = std::max(131072 / threads, 512);
    const Index stride = threads * (capacity + 1) + 16;
    auto* all = buffer.template get<Index>(exec, threads * stride);
    const auto queues_of = [&](int thread) {
      return Queues{all + thread * stride, capacity, all + thread * stride + threads * capacity};
    };
    std::vector<Index> next(threads);
    std::vector<Index> end(threads);
    for (int thread = 0; thread < threads; ++thread) {
      next[thread] = items.count * thread / threads;
      end[thread] = items.count * (thread + 1) / threads;
    }
    while (next != end) {
      on_each_thread(exec, threads, [&](int thread) {
        std::fill_n(queues_of(thread).sizes, threads, 0);
        next[thread] = join_own(op, items, cells, owners, thread, next[thread], end[thread],
                                queues_of(thread));
      });
      on_each_thread(exec, threads, [&](int owner) {
        for (int thread = 0; thread < threads; ++thread) {
          const Queues queues = queues_of(thread);
          join_queued(op, items, cells, queues.items + owner * capacity, queues.sizes[owner]);
        }
      });
    }
  }
};

}  // namespace atomicheck::detail::keyed
