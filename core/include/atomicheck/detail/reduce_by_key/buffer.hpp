// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <mutex>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "atomicheck/detail/reduce_by_key/items.hpp"
#include "atomicheck/detail/reduce_by_key/operations.hpp"

namespace atomicheck::detail::keyed {

// Bins are reached at random, and so would miss the TLB at almost every item.
inline void ask_for_huge_pages([[maybe_unused]] char* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t page = 2 << 20;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(start) % page;
  if (bytes >= skipped + page)
    madvise(start + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

// Uninitialised memory that only grows.
template <class MemorySpace>
class Buffer {
 public:
  template <class T, class Execution>
  T* get(const Execution& exec, Index count) {
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
    if constexpr (!runs_on_host<Execution>)
      hand_over_to(Kokkos::Tools::Experimental::device_id(exec));
    if (bytes > memory_.size()) {
      release(exec);
      // Without `exec`, Kokkos would take the default device.
      memory_ =
          Memory(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "atomicheck::reduce_by_key"),
                 bytes);
      if constexpr (std::is_same_v<MemorySpace, Kokkos::HostSpace>)
        ask_for_huge_pages(memory_.data(), bytes);
    }
    return reinterpret_cast<T*>(memory_.data());
  }

  template <class Execution>
  void release(const Execution& exec) {
    if (size() != 0) exec.fence("atomicheck::reduce_by_key: before its workspace is freed");
    memory_ = Memory();
  }

  std::size_t size() const { return memory_.size(); }

 private:
  using Memory = Kokkos::View<char*, MemorySpace>;

  // The kernels of an earlier call on another instance may still be running. That instance is not
  // kept to fence it alone, since its owner may have destroyed its stream.
  void hand_over_to(std::uint32_t instance) {
    if (instance != instance_ && size() != 0) {
      Kokkos::fence("atomicheck::reduce_by_key: before its workspace serves another instance");
      using Kokkos::Tools::Experimental::identifier_from_devid;
      if (identifier_from_devid(instance).device_id != identifier_from_devid(instance_).device_id)
        memory_ = Memory();
    }
    instance_ = instance;
  }

  Memory memory_;
  std::uint32_t instance_ = 0;  // the last to use the memory, as Kokkos numbers it for tools
};

template <class MemorySpace>
struct Buffers {
  Buffers() = default;
  // Nothing in them outlasts a call, and shared memory would need a shared mutex.
  Buffers(const Buffers& /*other*/) {}
  Buffers& operator=(const Buffers& /*other*/) {
    const std::lock_guard<std::mutex> lock(mutex);
    totals = method = {};
    return *this;
  }
  ~Buffers() = default;

  mutable std::mutex mutex;    // held for a whole call
  Buffer<MemorySpace> totals;  // of cells that are not reduced in their own type
  Buffer<MemorySpace> method;  // private bins, queues or locks
};

template <class T>
struct FillWithIdentity {
  T* data;
  T identity;
  KOKKOS_FUNCTION void operator()(Index i) const { data[i] = identity; }
};

template <class T, class Execution, class MemorySpace>
T* filled(const Execution& exec, Buffer<MemorySpace>& buffer, Index count, T identity) {
  T* data = buffer.template get<T>(exec, count);
  Kokkos::parallel_for("atomicheck::reduce_by_key::fill", Range<Execution>(exec, 0, count),
                       FillWithIdentity<T>{data, identity});
  return data;
}

template <class Op, class Totals, class Target>
struct JoinTotals {
  Op op;
  Totals totals;
  Target cells;

  KOKKOS_FUNCTION void operator()(Index cell) const {
    for (int slot = 0; slot < cells.slots(); ++slot) {
      auto total = static_cast<typename Totals::Value>(cells(cell, slot));
      op.join(total, totals(cell, slot));
      cells(cell, slot) = static_cast<typename Target::Value>(total);
    }
  }
};

template <class Execution, class Op, class Totals, class Target>
void join_totals(const Execution& exec, const Op& op, const Totals& totals, const Target& cells) {
  Kokkos::parallel_for("atomicheck::reduce_by_key::join_totals",
                       Range<Execution>(exec, 0, cells.count),
                       JoinTotals<Op, Totals, Target>{op, totals, cells});
}

}  // namespace atomicheck::detail::keyed
