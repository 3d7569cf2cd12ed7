// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The two methods for host threads. Neither needs an atomic, so both take any type and reducer.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "atomicheck/detail/reduce_by_key/buffer.hpp"

namespace atomicheck::detail::keyed {

inline constexpr Index prefetch_distance = 24;  // items

// One kernel serves every type, which saves compile time.
template <class Execution>
void on_each_thread(const Execution& exec, int threads, const std::function<void(int)>& body) {
  if (threads == 1) return body(0);
  Kokkos::parallel_for("atomicheck::reduce_by_key",
                       Kokkos::RangePolicy<Execution>(exec, 0, threads, Kokkos::ChunkSize(1)),
                       [&body](int thread) { body(thread); });
  exec.fence("atomicheck::reduce_by_key: between its steps");
}

template <class Body, int... I>
void unrolled(std::integer_sequence<int, I...> /*steps*/, const Body& body) {
  (body(I), ...);
}

// All loads come first, since the compiler cannot know that no store changes them.
template <class Op, class Items, class SlotAt, int... I>
void join_components([[maybe_unused]] const Op& op, const Items& items, Index item, int first,
                     std::integer_sequence<int, I...> components, const SlotAt& slot_at) {
  const typename Items::Loaded loaded[] = {items.load(item, first + I)...};
  unrolled(components, [&](int i) {
    if constexpr (Items::pieces == 1) {
      op.join(slot_at(first + i), static_cast<typename Items::Value>(loaded[i]));
    } else {
      items.format.add(loaded[i], &slot_at((first + i) * items.format.slots()));
    }
  });
}

// Joins one item into the cell whose slots `slot_at` returns.
template <class Op, class Items, class SlotAt>
void join_item(const Op& op, const Items& items, Index item, const SlotAt& slot_at) {
  if constexpr (Items::fixed_components != 0) {
    join_components(op, items, item, 0, std::make_integer_sequence<int, Items::fixed_components>(),
                    slot_at);
  } else if (Items::pieces == 1 && items.components() == 3) {
    join_components(op, items, item, 0, std::make_integer_sequence<int, 3>(), slot_at);
  } else {
    for (int component = 0; component < items.components(); ++component)
      join_components(op, items, item, component, std::make_integer_sequence<int, 1>(), slot_at);
  }
}

// Only a reproducible sum may take the cells a part at a time. No other pays for the test.
template <class Items>
bool find_cell(const Items& items, Index item, Index cell_count, std::size_t& cell) {
  if constexpr (Items::pieces == 1) {
    cell = items.key(item);
    return true;
  } else {
    const std::uint64_t key = items.key(item) - items.first_cell;
    cell = static_cast<std::size_t>(key);
    return key < static_cast<std::uint64_t>(cell_count);
  }
}

// Each thread reduces a stretch of the items into bins of its own, which are then merged.
template <class Op, class Items, class Target>
struct PrivateBins {
  using Value = typename Items::Value;
  static constexpr bool is_scalar = Items::pieces == 1 && Items::fixed_components == 1;
  static constexpr int block = 16;
  static constexpr int chunk = 64 * block;

  static void join_scattered(const Op& op, const Items& items, const Target& cells, Index begin,
                             Index end, Value* bins, Index copy_stride) {
    const auto join = [&](Index item, Value* copy) {
      std::size_t cell = 0;
      if (!find_cell(items, item, cells.count, cell)) return;
      Value* slots = copy + cell * cells.slots();
      join_item(op, items, item, [slots](int slot) -> Value& { return slots[slot]; });
    };
    if constexpr (is_scalar) {
      for (; begin + 8 <= end; begin += 8) {
        unrolled(std::make_integer_sequence<int, 8>(),
                 [&](int i) { join(begin + i, bins + i % 4 * copy_stride); });
      }
    }
    // A reproducible sum leaves the processor too few items in flight to hide a miss of the cache.
    for (std::size_t ahead = 0;
         Items::pieces > 1 && begin < std::min(end, items.count - prefetch_distance); ++begin) {
      if (find_cell(items, begin + prefetch_distance, cells.count, ahead))
        __builtin_prefetch(bins + ahead * cells.slots(), 1);
      join(begin, bins);
    }
    for (; begin < end; ++begin) join(begin, bins);
  }

  // A block of equal keys is reduced in registers. Returns where the first other block begins.
  static Index join_runs(const Op& op, const Items& items, Index begin, Index end, Value* bins) {
    for (; begin + block <= end; begin += block) {
      typename Items::Key differences = 0;
      for (int i = 0; i < block; ++i) differences |= items.key(begin) ^ items.key(begin + i);
      if (differences != 0) break;
      const auto value = [&](int i) { return items.deposit(items.load(begin + i, 0), 0, 0).value; };
      Value totals[4] = {total_of(op, value(0)), total_of(op, value(1)), total_of(op, value(2)),
                         total_of(op, value(3))};
      unrolled(std::make_integer_sequence<int, block - 4>(),
               [&](int i) { op.join(totals[i % 4], value(4 + i)); });
      op.join(totals[0], totals[1]);
      op.join(totals[2], totals[3]);
      op.join(totals[0], totals[2]);
      op.join(bins[items.key(begin)], totals[0]);
    }
    return begin;
  }

  // Takes copies, so that the compiler knows that no store changes them. A copy of a View updates
  // a count that all threads share, so there is only one for each stretch.
  __attribute__((flatten)) static void join_stretch(const Op op, const Items items,
                                                    const Target cells, Index begin, Index end,
                                                    Value* bins, Index copy_stride) {
    while (begin < end) {
      Index scattered = chunk;
      if constexpr (is_scalar) {
        const Index after_runs = join_runs(op, items, begin, end, bins);
        if (after_runs != begin) scattered = block;  // the next run may follow at once
        begin = after_runs;
      }
      const Index stop = std::min(end, begin + scattered);
      join_scattered(op, items, cells, begin, stop, bins, copy_stride);
      begin = stop;
    }
  }

  template <class Execution, class MemorySpace>
  static void run(const Execution& exec, int threads, const Op& op, const Items& items,
                  const Target& cells, Buffer<MemorySpace>& buffer) {
    const Index size = cells.count * cells.slots();
    // With several copies, a repeated key need not wait for its own last store.
    const int copies = is_scalar && size * sizeof(Value) <= 2048 && items.count > 64 * size ? 4 : 1;
    const int in_place = copies == 1 && cells.is_contiguous() ? 1 : 0;
    // The gap keeps the prefetcher of one thread out of the bins of the next.
    const Index stride = copies * size + divide_up(4096, sizeof(Value));
    auto* all = buffer.template get<Value>(exec, (threads - in_place) * stride);
    const auto bins_of = [&](int thread) { return all + (thread - in_place) * stride; };

    on_each_thread(exec, threads, [&](int thread) {
      if (thread >= in_place) std::fill_n(bins_of(thread), copies * size, identity_of<Value>(op));
      join_stretch(op, items, cells, items.count * thread / threads,
                   items.count * (thread + 1) / threads,
                   thread < in_place ? cells.data : bins_of(thread), copies == 1 ? 0 : size);
    });
    const auto merge_part = [&](int thread, int part, int parts) {
      for (int copy = 0; copy < copies && thread >= in_place; ++copy)
        merge(op, cells, cells.count * part / parts, cells.count * (part + 1) / parts,
              bins_of(thread) + copy * size);
    };
    if (size * sizeof(Value) / threads >= 1 << 18) {
      // Each thread merges its own bins, a part at a time, so that they stay in its cache.
      for (int step = 0; step < threads; ++step)
        on_each_thread(exec, threads,
                       [&](int thread) { merge_part(thread, (thread + step) % threads, threads); });
    } else {
      const int parts = size * threads < 8192 ? 1 : threads;
      on_each_thread(exec, parts, [&](int part) {
        for (int thread = 0; thread < threads; ++thread) merge_part(thread, part, parts);
      });
    }
  }

  static void join_block(const Op& op, Value* __restrict to, const Value* __restrict from) {
    for (int i = 0; i < block; ++i) op.join(to[i], from[i]);
  }

  static void merge(const Op op, const Target cells, Index begin, Index end, const Value* bins) {
    if constexpr (std::is_arithmetic_v<Value>) {
      // In blocks, which g++ vectorises at -O2.
      for (; cells.is_contiguous() && begin + block <= end; begin += block) {
        for (int part = 0; part < cells.slots(); ++part) {
          const Index first = begin * cells.slots() + part * block;
          join_block(op, cells.data + first, bins + first);
        }
      }
    }
    for (Index cell = begin; cell < end; ++cell) {
      for (int slot = 0; slot < cells.slots(); ++slot)
        op.join(cells(cell, slot), bins[cell * cells.slots() + slot]);
    }
  }
};

// Deals blocks of cells out to threads: in order, or by a hash so that a busy region is shared.
class Owners {
 public:
  Owners(Index cell_count, int threads, bool in_order) : threads_(threads) {
    while (in_order && cell_count >> shift_ >= 1 << 16) ++shift_;
    if (in_order) factor_ = UINT32_MAX / static_cast<std::uint32_t>((cell_count >> shift_) + 1);
  }

  int of(std::size_t cell) const {
    const std::uint32_t place = static_cast<std::uint32_t>(cell >> shift_) * factor_;
    return static_cast<int>(place * threads_ >> 32);
  }

 private:
  std::uint64_t threads_;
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
  __attribute__((flatten)) static Index join_own(const Op op, const Items items, const Target cells,
                                                 const Owners owners, int thread, Index begin,
                                                 Index end, const Queues queues) {
    for (std::size_t cell = 0; begin < end; ++begin) {
      if (!find_cell(items, begin, cells.count, cell)) continue;
      const int owner = owners.of(cell);
      if (owner == thread) {
        join(op, items, cells, begin, cell);
      } else {
        if (queues.sizes[owner] == queues.capacity) break;
        queues.items[owner * queues.capacity + queues.sizes[owner]++] = begin;
      }
    }
    return begin;
  }

  __attribute__((flatten)) static void join_queued(const Op& op, const Items& items,
                                                   const Target& cells, const Index* queue,
                                                   Index size) {
    std::size_t cell = 0;
    for (Index i = 0; i < size; ++i) {
      if (find_cell(items, queue[i], cells.count, cell)) join(op, items, cells, queue[i], cell);
    }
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

// Whether most items would fall to the thread that owns their cell, as sorted and local keys do.
template <class Items>
bool keys_follow_items(const Items& items, Index cell_count, const Owners& owners, int threads) {
  constexpr int samples = 127;
  int own = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const Index item = items.count * sample / samples;
    std::size_t cell = 0;
    if (find_cell(items, item, cell_count, cell) && owners.of(cell) == item * threads / items.count)
      ++own;
  }
  return own * 4 > samples * 3;
}

template <class Execution, class Op, class Items, class Target, class MemorySpace>
void reduce_on_host(const Execution& exec, const Op& op, const Items& items, const Target& cells,
                    Buffer<MemorySpace>& buffer) {
  exec.fence("atomicheck::reduce_by_key: before the calling thread reads the keys");
  constexpr Index least_per_thread = 2048;
  const auto threads = static_cast<int>(std::clamp<Index>(
      items.count * items.components() / least_per_thread, 1, exec.concurrency()));
  const Index bins = (threads - (cells.is_contiguous() ? 1 : 0)) * cells.count * cells.slots();
  const Index deposits = items.count * items.components();
  const Owners in_order(cells.count, threads, true);
  const bool bins_are_cheap = 8 * bins <= deposits;
  const bool are_local =
      !bins_are_cheap && keys_follow_items(items, cells.count, in_order, threads);
  if (bins_are_cheap || (!are_local && bins <= 2 * deposits)) {
    PrivateBins<Op, Items, Target>::run(exec, threads, op, items, cells, buffer);
  } else {
    OwnerComputes<Op, Items, Target>::run(
        exec, threads, op, items, cells, are_local ? in_order : Owners(cells.count, threads, false),
        buffer);
  }
}

}  // namespace atomicheck::detail::keyed
