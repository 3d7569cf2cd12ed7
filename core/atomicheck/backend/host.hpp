// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The backend of a build with no device that the suite knows. The others derive from it, and so
// get these answers in their host code.

#include <Kokkos_Core.hpp>
#include <climits>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "atomicheck/backend/execution_spaces.hpp"
#include "atomicheck/hardware/memory.hpp"
#include "atomicheck/results/environment.hpp"

namespace atomicheck::detail {

template <class MemorySpace>
std::shared_ptr<std::byte> allocate_in(std::size_t size) {
  return {static_cast<std::byte*>(Kokkos::kokkos_malloc<MemorySpace>("atomicheck", size)),
          [](std::byte* start) { Kokkos::kokkos_free<MemorySpace>(start); }};
}

inline std::string dotted(int major, int minor, int patch) {
  return std::to_string(major) + '.' + std::to_string(minor) + '.' + std::to_string(patch);
}

// Device memory, and the handle by which another process opens it.
struct SharedAllocation {
  std::byte* start = nullptr;
  std::vector<std::byte> handle;
};

template <class T>
inline T global_host_cell;

struct HostBackend {
  static constexpr bool is_gpu = false;

  // Which of desul's calls compile for the device.
  static constexpr bool has_caller_scope = true;
  static constexpr bool has_node_scope = true;
  static constexpr bool has_system_scope = false;
  template <class T>
  static constexpr bool has_seq_cst_accesses = true;

  // Whether there are the kinds of Memory that are named so.
  static constexpr bool has_fine_grained_memory = false;
  static constexpr bool has_int128 = true;
  // Not 0 where Kokkos's own choice could put a whole race in one block.
  static constexpr int work_group_size = 0;
  // Whether the locks of Kokkos's lock-based atomics do anything.
  static constexpr bool has_locks = true;
  // How often a block looks for others that have yet to start.
  static constexpr int block_spin_limit = 1 << 10;
  // Whether a UniqueToken of few tokens is known to search for ever.
  static constexpr bool token_search_may_hang = false;
  // The seconds that a check needs, whatever its tier.
  static constexpr double least_timeout = 0;

  using ManagedSpace = Kokkos::HostSpace;
  using PinnedSpace = Kokkos::HostSpace;

  // The runtime. These need Kokkos to be running.

  // Adds the GPU, its address and its driver.
  static void describe(Environment& /*environment*/) {}
  static int warp_size() { return Kokkos::TeamPolicy<DefaultExecution>::vector_length_max(); }
  static bool has_one_multiprocessor() { return false; }

  // Bounded only where a few cores stand in for all the threads that Kokkos reports.
  static int teams_at_once() { return INT_MAX; }
  // Why cells cannot live there; empty if they can.
  static std::string lacks(Memory memory) {
    return memory == Memory::own ? "" : "atomicheck knows this memory only on CUDA, HIP and SYCL";
  }
  // AMD's target, by which promises differ.
  static std::string architecture() { return {}; }
  // Whether the link to the host carries any atomics to this memory, and if so, which.
  static bool shares_atomics_with_host(Memory /*memory*/) { return false; }
  static Link link_to_host() { return Link::coherent; }
  // To the GPU at this address, as describe() gives it.
  static Link link_to_peer(const std::string& /*address*/) { return Link::unknown; }
  // Where the host sees an allocation.
  static std::byte* host_address(std::byte* start) { return start; }
  static std::shared_ptr<std::byte> allocate(Memory /*memory*/, std::size_t size) {
    return allocate_in<DefaultExecution::memory_space>(size);
  }
  // Whether the device's runtime allocated it. Any address may be asked about.
  static bool is_device_memory(const void* /*address*/) { return false; }
  static std::size_t free_bytes() { return SIZE_MAX; }
  static SharedAllocation allocate_for_processes(std::size_t /*size*/,
                                                 Memory /*memory*/ = Memory::own) {
    throw std::logic_error("only a GPU has memory handles");
  }
  static std::byte* open_allocation(std::span<const std::byte> /*handle*/) {
    throw std::logic_error("only a GPU has memory handles");
  }

  // Inside kernels.

  // Relaxed, and by neither Kokkos nor desul.
  static std::uint32_t fetch_add(std::uint32_t* word, std::uint32_t value) {
    return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
  }

  // A cell whose address the compiler knows, or else `otherwise`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T* global_cell([[maybe_unused]] T* otherwise) {
    KOKKOS_IF_ON_HOST((return &global_host_cell<T>;))
    KOKKOS_IF_ON_DEVICE((return otherwise;))
  }

  // One of 64 bits, by the multiprocessor that runs this thread. 0 where that is not known.
  KOKKOS_FUNCTION static std::uint64_t multiprocessor_bit() { return 0; }
  // Where that is not known: whether this thread saw another block start while it ran. The two
  // `flags` must not yet hold the launch's `sign`.
  KOKKOS_FUNCTION static bool meet_another_work_group(std::uint32_t* /*flags*/,
                                                      std::uint32_t /*sign*/) {
    return false;
  }

  // Makes the lanes of a warp take turns, one kind of call at a time, where a lock needs that.
  struct Lockstep {
    KOKKOS_FORCEINLINE_FUNCTION explicit Lockstep(bool /*wanted*/) {}

    template <class Body>
    KOKKOS_FORCEINLINE_FUNCTION void in_turns(int /*kind*/, const Body& body) const {
      body();
    }
  };

  // What planted faults depend on. A host thread is a warp of one lane.
  struct Warp {
    KOKKOS_FUNCTION static int size() { return 1; }
    KOKKOS_FUNCTION static int lane() { return 0; }
    KOKKOS_FUNCTION static bool is_whole() { return true; }
    KOKKOS_FUNCTION static bool is_first_on(const void* /*cell*/) { return true; }
    KOKKOS_FUNCTION static bool may_be_scratch(const void* /*cell*/) { return true; }
    KOKKOS_FUNCTION static bool is_in_three_dimensional_block() { return false; }
  };
};

}  // namespace atomicheck::detail
