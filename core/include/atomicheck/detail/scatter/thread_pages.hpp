// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The bins of host threads. Each thread gets pages of its own for the parts of the cells that it
// touches, up to a quota, so all threads together have about twice as many bins as there are cells.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <utility>

#include "atomicheck/detail/reduce_by_key/buffer.hpp"
#include "atomicheck/detail/scatter/plain_sum.hpp"

namespace atomicheck::detail::scatter {

// A vector that begins in a page ends there too, in so many bins past its last.
inline constexpr int overhang = 8;

// One thread's. Its numbers have another type than a View's extents, so the compiler knows that a
// store to them leaves those alone.
template <class Total>
struct PageTable {
  using Address = unsigned long long;
  static constexpr int most_pages = 4096;

  Address unused;  // what is left of the quota
  Address end;
  int shift;
  Address entries[most_pages];  // 0, or 1 more than the address that the bin of slot 0 would have

  __attribute__((always_inline)) static Total* bin_at(Address entry, Index slot) {
    // NOLINTNEXTLINE(*-no-int-to-ptr)
    auto* bin = reinterpret_cast<Total*>(entry - 1 + slot * Address{sizeof(Total)});
    if (bin == nullptr) __builtin_unreachable();
    return bin;
  }

  // Null once the quota is used up. It calls nothing, since after a call the application's loop
  // would have to load all its Views again.
  __attribute__((always_inline)) Total* bin_of(Index slot) {
    Address entry = entries[slot >> shift];
    if (__builtin_expect(static_cast<long>(entry == 0), 0) != 0) {
      if (unused == end) return nullptr;
      entry = entries[slot >> shift] = unused + 1 - (slot >> shift << shift) * sizeof(Total);
      unused += ((Address{1} << shift) + overhang) * sizeof(Total);
    }
    return bin_at(entry, slot);
  }
};

template <class Total>
class ThreadPages {
 public:
  using Table = PageTable<Total>;
  static constexpr int least_shift = 9;

  // What a thread looks up once for all its adds.
  struct Own {
    Total* copy = nullptr;  // if one page holds all slots
    Table* table = nullptr;
  };

  ThreadPages() = default;

  ThreadPages(Index slots, int threads)
      : threads_(threads), has_copies_(threads <= 2 || slots * sizeof(Total) <= most_copy_bytes) {
    while ((slots - 1) >> shift_ >= (has_copies_ ? 1 : Table::most_pages)) ++shift_;
    int places = 64;
    for (; places < 4 * threads; places *= 2) --hash_shift_;
    // The gap after a copy keeps the prefetcher of one thread out of the next one's.
    const Index page_size = (has_copies_ ? (slots / 512 + 2) * 512 : Index{1} << shift_) + overhang;
    page_count_ = keyed::divide_up(slots, Index{1} << shift_);
    const Index quota = keyed::divide_up(2 * page_count_, threads) +
                        keyed::divide_up(least_quota_bytes, page_size * sizeof(Total));
    quota_ = std::min(quota, page_count_) * page_size;
    // The last table stays empty, for threads that come too late to get one.
    tables_ = decltype(tables_)("atomicheck::Scatter::tables", threads + 1);
    directory_ = decltype(directory_)("atomicheck::Scatter::threads", places + 1);
    directory_(places).own.table = &tables_(threads);
    taken_ = decltype(taken_)("atomicheck::Scatter::taken");
    pages_ = decltype(pages_)(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "atomicheck::Scatter::pages"),
        threads * quota_);
    keyed::ask_for_huge_pages(reinterpret_cast<char*>(pages_.data()),
                              pages_.size() * sizeof(Total));
    Kokkos::deep_copy(pages_, 0);
    for (int thread = 0; thread <= threads; ++thread) tables_(thread).shift = shift_;
    for (int thread = 0; thread < threads; ++thread) empty(thread);
  }

  int threads() const { return std::min(taken_(), threads_); }

  std::size_t bytes() const {
    return tables_.size() * sizeof(Table) + directory_.size() * sizeof(Owner) +
           pages_.size() * sizeof(Total);
  }

  // A UniqueToken would cost a call, and repeats its numbers on other instances.
  __attribute__((always_inline)) Own own() const {
#ifdef ATOMICHECK_RACE_CHECK
    // All iterations share one thread there, so each must add atomically.
    return {nullptr, &tables_(threads_)};
#else
    static thread_local char marker;
    const auto thread = reinterpret_cast<std::uintptr_t>(&marker);
    const Owner* owner = directory_.data() + place_of(thread);
    if (__builtin_expect(__atomic_load_n(&owner->thread, __ATOMIC_RELAXED) != thread, 0) != 0)
      owner = find_owner(thread);
    return owner->own;
#endif
  }

  // A thread's bins from `first` on, to the end of that page. Null if it has none.
  Total* bins_of(int thread, Index first) const {
    const auto entry = tables_(thread).entries[first >> shift_];
    return entry == 0 ? nullptr : Table::bin_at(entry, first);
  }

  // The same bins at the end of the page before, if `first` begins one.
  Total* overhang_of(int thread, Index first) const {
    if (first == 0 || first >> shift_ << shift_ != first) return nullptr;
    Total* last = bins_of(thread, first - 1);
    return last == nullptr ? nullptr : last + 1;
  }

  // After all bins have been set to 0.
  void reset() const {
    for (int thread = 0; thread < threads(); ++thread) empty(thread);
    // The tables may belong to threads that have ended.
    if (taken_() <= threads_) return;
    std::fill_n(directory_.data(), directory_.size() - 1, Owner{});
    taken_() = 0;
  }

 private:
  // A whole copy needs no table, and one so small stays in a core's cache.
  static constexpr Index most_copy_bytes = 256 << 10;
  // For the neighbourhood of a thread's own cells.
  static constexpr Index least_quota_bytes = 2 << 20;

  struct alignas(32) Owner {
    std::uintptr_t thread;
    Own own;
  };

  std::size_t place_of(std::uint64_t thread) const {
    return thread * 0x9e3779b97f4a7c15 >> hash_shift_;
  }

  void empty(int thread) const {
    Table& table = tables_(thread);
    std::fill_n(table.entries, page_count_, 0);
    table.unused = reinterpret_cast<std::uintptr_t>(pages_.data() + thread * quota_);
    table.end = table.unused + quota_ * sizeof(Total);
    if (has_copies_) table.entries[0] = std::exchange(table.unused, table.end) + 1;
  }

  // The entry after the last is for threads that find no room.
  __attribute__((noinline)) const Owner* find_owner(std::uintptr_t thread) const {
    const std::size_t size = directory_.size() - 1;
    for (std::size_t step = 0; step < size; ++step) {
      Owner& owner = directory_((place_of(thread) + step) & (size - 1));
      std::uintptr_t seen = __atomic_load_n(&owner.thread, __ATOMIC_RELAXED);
      if (seen == thread) return &owner;
      if (seen != 0 || !__atomic_compare_exchange_n(&owner.thread, &seen, thread, false,
                                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        continue;
      }
      const int number = std::min(__atomic_fetch_add(taken_.data(), 1, __ATOMIC_RELAXED), threads_);
      owner.own = {has_copies_ ? bins_of(number, 0) : nullptr, &tables_(number)};
      return &owner;
    }
    return &directory_(size);
  }

  int threads_ = 0;
  bool has_copies_ = false;
  int shift_ = least_shift;
  int hash_shift_ = 58;
  Index page_count_ = 0;
  Index quota_ = 0;
  Kokkos::View<Table*, Kokkos::HostSpace> tables_;
  Kokkos::View<Owner*, Kokkos::HostSpace> directory_;  // a hash table of the threads
  Kokkos::View<int, Kokkos::HostSpace> taken_;
  Kokkos::View<Total*, Kokkos::HostSpace> pages_;
};

}  // namespace atomicheck::detail::scatter
