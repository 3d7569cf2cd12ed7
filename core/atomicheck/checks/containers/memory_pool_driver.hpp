// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <sstream>

#include "atomicheck/checks/containers/acquisition_driver.hpp"
#include "atomicheck/checks/containers/memory_pool.hpp"

namespace atomicheck::detail::containers {

// Runs a race, or makes `calls`.
template <class Pool>
struct PoolKernel {
  Pool pool;
  AcquisitionRace race;
  PoolCall* calls;

  KOKKOS_FUNCTION void operator()(int item) const {
    if (calls != nullptr) return make(calls[item]);
    Acquisition& acquisition = race.acquisitions[item];
    void* block = pool.allocate(acquisition.length);
    if (block == nullptr) {
      acquisition.length = 0;
      return;
    }
    hold(acquisition, reinterpret_cast<std::uintptr_t>(block), race.clock);
    pool.deallocate(block, acquisition.length);
  }

  KOKKOS_FUNCTION void make(PoolCall& call) const {
    const std::uint32_t bytes = call.bytes;
    const std::uint8_t filling = call.filling;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* block = reinterpret_cast<std::uint8_t*>(static_cast<std::uintptr_t>(call.address));
    if (call.kind == PoolCall::Kind::allocate) {
      call.address = reinterpret_cast<std::uintptr_t>(pool.allocate(bytes));
    } else if (call.kind == PoolCall::Kind::write) {
      for (std::uint32_t i = 0; i < bytes; ++i) block[i] = filling;
    } else {
      std::uint32_t changed = 0;
      for (std::uint32_t i = 0; i < bytes; ++i) changed += block[i] == filling ? 0 : 1;
      call.changed_bytes = changed;
      pool.deallocate(block, bytes);
    }
    for (int which = 0; which < pool.number_of_superblocks() && which < most_superblocks; ++which) {
      Superblock& state = call.after[which];
      pool.superblock_state(which, state.block_size, state.capacity, state.used);
    }
  }
};

// While it lives, notes the first allocation that Kokkos reports to profiling tools.
class FirstAllocation {
 public:
  FirstAllocation() : users_(Kokkos::Tools::Experimental::get_callbacks()) {
    begin = end = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos_Profiling_SpaceHandle, const char*, const void* start, std::uint64_t bytes) {
          if (begin != 0) return;
          // The address is that of Kokkos's header, which the size leaves out.
          begin = reinterpret_cast<std::uintptr_t>(start);
          end = begin + sizeof(Kokkos::Impl::SharedAllocationHeader) + bytes;
        });
  }
  ~FirstAllocation() { Kokkos::Tools::Experimental::set_callbacks(users_); }

  static inline std::uint64_t begin = 0;
  static inline std::uint64_t end = 0;

 private:
  Kokkos::Tools::Experimental::EventSet users_;
};

template <class Execution>
class KokkosMemoryPool final : public MemoryPoolDriver {
  using Pool = Kokkos::MemoryPool<Execution>;
  using Kernel = PoolKernel<Pool>;

 public:
  PoolShape create(const PoolSizes& sizes) override {
    const Pool last = pool_;
    pool_ = construct(sizes);
    return {pool_.capacity(),       pool_.min_block_size(),
            pool_.max_block_size(), pool_.number_of_superblocks(),
            pool_ == Pool(pool_),   pool_ == last,
            Pool().capacity(),      FirstAllocation::begin,
            FirstAllocation::end};
  }

  void launch(const AcquisitionRace& race, AcquisitionCall* /*call*/) override {
    launch_iterations<Execution>(race.iterations, race.calls, Kernel{pool_, race, nullptr});
  }
  void call(PoolCall* calls, int count, Launch launch) override {
    launch_calls<Execution>(launch, count, Kernel{pool_, one_call, calls});
  }
  void call_here([[maybe_unused]] PoolCall call) override {
    if constexpr (runs_on_host<Execution>) Kernel{pool_, one_call, nullptr}.make(call);
  }

  std::size_t block_size(std::uint64_t bytes) override { return pool_.allocate_block_size(bytes); }

  PoolUsage usage() override {
    // Not zero, since the call must set each member.
    typename Pool::usage_statistics s{1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    pool_.get_usage_statistics(s);
    return {s.capacity_bytes,       s.superblock_bytes,     s.max_block_bytes, s.min_block_bytes,
            s.capacity_superblocks, s.consumed_superblocks, s.consumed_blocks, s.consumed_bytes,
            s.reserved_blocks,      s.reserved_bytes};
  }

  std::string printed_state() override {
    std::ostringstream stream;
    pool_.print_state(stream);
    return stream.str();
  }

 private:
  static Pool construct(const PoolSizes& sizes) {
    const typename Execution::memory_space memory;
    const FirstAllocation notes;
    if (sizes.min_block == 0) return Pool(memory, sizes.total);
    if (sizes.max_block == 0) return Pool(memory, sizes.total, sizes.min_block);
    if (sizes.superblock == 0) return Pool(memory, sizes.total, sizes.min_block, sizes.max_block);
    return Pool(memory, sizes.total, sizes.min_block, sizes.max_block, sizes.superblock);
  }

  Pool pool_;
};

template <class Execution>
void add_memory_pool(Catalog& catalog, const Site& site) {
  add_memory_pool_checks(catalog, site, make_driver<MemoryPoolDriver, KokkosMemoryPool<Execution>>);
}

}  // namespace atomicheck::detail::containers
