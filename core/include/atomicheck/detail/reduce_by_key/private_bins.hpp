// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <utility>

#include "atomicheck/detail/reduce_by_key/buffer.hpp"
#include "atomicheck/detail/reduce_by_key/host_items.hpp"

namespace atomicheck::detail::keyed {

// In items: for the bins, and for the keys and values.
inline constexpr Index prefetch_distance = 24;
inline constexpr Index stream_distance = 1024;

// The processor's own prefetcher falls behind while the bins keep it busy.
template <int count, class Source>
__attribute__((always_inline)) inline void prefetch_items([[maybe_unused]] const Source& source,
                                                          [[maybe_unused]] Index first) {
  if constexpr (Kokkos::is_view<Source>::value) {
    // As numbers, since the items may lie past the end.
    constexpr Index bytes = sizeof(typename Source::value_type);
    const auto start = reinterpret_cast<std::uintptr_t>(source.data());
    for (int i = 0; i < count; i += divide_up(64, bytes)) {
      const std::uintptr_t address = start + (first + i) * source.stride(0) * bytes;
      __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(*-no-int-to-ptr)
    }
  }
}

// Each thread reduces a stretch of the items into bins of its own, which are then merged.
template <class Op, class Items, class Target>
struct PrivateBins {
  using Value = typename Items::Value;
  static constexpr bool is_scalar = Items::pieces == 1 && Items::fixed_components == 1;
  static constexpr int block = 16;
  static constexpr int chunk = 64 * block;

  // With several copies, a repeated key need not wait for its own last store. They lie a constant
  // apart, which costs no instruction, and at no divisor of 4 KiB, where loads would wait for
  // stores.
  static constexpr int most_copies = 4;
  static constexpr std::size_t most_copy_bytes = 2048;
  static constexpr Index copy_stride = divide_up(most_copy_bytes + 64, sizeof(Value));

  static bool join(const Op& op, const Items& items, const Target& cells, Index item, Value* bins) {
    std::size_t cell = 0;
    if (!find_cell(items, item, cells.count, cell)) return false;
    Value* slots = bins + cell * cells.slots();
    join_item(op, items, item, [slots](int slot) -> Value& { return slots[slot]; });
    return true;
  }

  // Returns where it stopped: less than a block before the end, or at a key out of range. Leaving
  // the loop for that costs less than a branch around it. Inlined, it would run out of registers.
  template <int copies, int... I>
  __attribute__((noinline, flatten)) static Index join_blocks(
      const Op& __restrict op, const Items& __restrict items, const Target cells, Index begin,
      Index end, Value* bins, std::integer_sequence<int, I...> /*block*/) {
    for (; begin + block <= end; begin += block) {
      prefetch_items<block>(items.keys, begin + stream_distance);
      prefetch_items<block>(items.source.values, begin + stream_distance);
      int done = 0;
      if (!((join(op, items, cells, begin + I, bins + I % copies * copy_stride) && ++done != 0) &&
            ...))
        return begin + done;
    }
    return begin;
  }

  // Returns `end`, or the first item that has no cell here.
  static Index join_scattered(const Op& op, const Items& items, const Target& cells, Index begin,
                              Index end, Value* bins, [[maybe_unused]] int copies) {
    if constexpr (is_scalar) {
      const std::make_integer_sequence<int, block> steps;
      begin = copies == 1 ? join_blocks<1>(op, items, cells, begin, end, bins, steps)
                          : join_blocks<most_copies>(op, items, cells, begin, end, bins, steps);
    }
    // A reproducible sum leaves the processor too few items in flight to hide a miss of the cache.
    for (std::size_t ahead = 0;
         Items::pieces > 1 && begin < std::min(end, items.count - prefetch_distance); ++begin) {
      if (begin % 8 == 0) {
        prefetch_items<8>(items.keys, begin + stream_distance);
        prefetch_items<8>(items.source.values, begin + stream_distance);
      }
      if (find_cell(items, begin + prefetch_distance, cells.count, ahead))
        __builtin_prefetch(bins + ahead * cells.slots(), 1);
      if (!join(op, items, cells, begin, bins)) return begin;
    }
    while (begin < end && join(op, items, cells, begin, bins)) ++begin;
    return begin;
  }

  // A block of equal keys is reduced in registers. Returns where the first other block begins.
  static Index join_runs(const Op& op, const Items& items, Index begin, Index end, Value* bins) {
    for (; begin + block <= end; begin += block) {
      typename Items::Key differences = 0;
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
#pragma GCC unroll 4  // the vectors, which g++ leaves a loop at -O2
#endif
      for (int i = 0; i < block; ++i) differences |= items.key(begin) ^ items.key(begin + i);
      if (differences != 0 || !items.is_in_range(items.key(begin))) break;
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
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  __attribute__((flatten)) static void join_stretch(const Op op, const Items items,
                                                    const Target cells, Index begin, Index end,
                                                    Value* bins, int copies) {
    bool skipped = false;
    for (Index scattered = 0; begin < end;) {
      // The longer no run comes, the less often it is looked for.
      scattered = std::clamp<Index>(2 * scattered, chunk, 8 * chunk);
      if constexpr (is_scalar) {
        const Index after_runs = join_runs(op, items, begin, end, bins);
        if (after_runs != begin) scattered = block;  // the next run may follow at once
        begin = after_runs;
      }
      const Index stop = std::min(end, begin + scattered);
      begin = join_scattered(op, items, cells, begin, stop, bins, copies);
      if (begin == stop) continue;
      skipped |= !items.is_in_range(items.key(begin));
      ++begin;
    }
    if (skipped) *items.skipped_a_key = true;
  }

  template <class Execution, class MemorySpace>
  static void run(const Execution& exec, int threads, const Op& op, const Items& items,
                  const Target& cells, Buffer<MemorySpace>& buffer) {
    const Index size = cells.count * cells.slots();
    const int copies =
        is_scalar && size * sizeof(Value) <= most_copy_bytes && items.count > 64 * size
            ? most_copies
            : 1;
    const int in_place = copies == 1 && cells.is_contiguous() ? 1 : 0;
    // The gap keeps the prefetcher of one thread out of the bins of the next.
    const Index stride = (copies - 1) * copy_stride + size + divide_up(4096, sizeof(Value));
    auto* all = buffer.template get<Value>(exec, (threads - in_place) * stride);
    const auto bins_of = [&](int thread) { return all + (thread - in_place) * stride; };

    on_each_thread(exec, threads, [&](int thread) {
      for (int copy = 0; copy < copies && thread >= in_place; ++copy)
        std::fill_n(bins_of(thread) + copy * copy_stride, size, identity_of<Value>(op));
      join_stretch(op, items, cells, items.count * thread / threads,
                   items.count * (thread + 1) / threads,
                   thread < in_place ? cells.data : bins_of(thread), copies);
    });
    const auto merge_part = [&](int thread, int part, int parts) {
      for (int copy = 0; copy < copies && thread >= in_place; ++copy)
        merge(op, cells, cells.count * part / parts, cells.count * (part + 1) / parts,
              bins_of(thread) + copy * copy_stride);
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

  // NOLINTNEXTLINE(performance-unnecessary-value-param)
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

}  // namespace atomicheck::detail::keyed
