// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A warp is a sub-group here, and a block is a work-group. The device need not be a GPU.

#include <Kokkos_Core.hpp>
#include <sycl/sycl.hpp>

#include "atomicheck/backend/host.hpp"

namespace atomicheck::detail {

template <class T, sycl::memory_scope scope = sycl::memory_scope::device>
using SyclAtomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, scope>;

template <class T>
inline sycl::ext::oneapi::experimental::device_global<T> global_device_cell;

struct SyclBackend : HostBackend {
  static constexpr bool is_gpu = true;
  static constexpr bool has_node_scope = false;
  static constexpr bool has_system_scope = true;
  static constexpr bool has_int128 = false;
  static constexpr int work_group_size = 64;
#ifndef KOKKOS_IMPL_SYCL_DEVICE_GLOBAL_SUPPORTED
  static constexpr bool has_locks = false;
#endif
  static constexpr int block_spin_limit = 1 << 18;  // outlasts the waking of a CPU's thread
  static constexpr bool token_search_may_hang = true;
  // The runtime compiles each kernel in the first check that launches it, which can take 30 s.
  static constexpr double least_timeout = 100;

  using ManagedSpace = Kokkos::SharedSpace;
  using PinnedSpace = Kokkos::SharedHostPinnedSpace;

  static void describe(Environment& environment) {
    environment.gpu = device().get_info<sycl::info::device::name>();
    environment.driver = device().get_platform().get_info<sycl::info::platform::name>() + ' ' +
                         device().get_info<sycl::info::device::driver_version>();
    if (device().has(sycl::aspect::ext_intel_pci_address)) {
      environment.device = device().get_info<sycl::ext::intel::info::device::pci_address>();
    }
  }

  // A CPU offers wider sub-groups than its compiler chooses, which fill one vector register.
  static int warp_size() {
    if (!device().is_cpu()) return HostBackend::warp_size();
    return static_cast<int>(device().get_info<sycl::info::device::native_vector_width_float>());
  }

  // Each core of a CPU finishes one work-group before it starts another.
  static int teams_at_once() {
    if (!device().is_cpu()) return HostBackend::teams_at_once();
    return static_cast<int>(device().get_info<sycl::info::device::max_compute_units>());
  }

  static std::string lacks(Memory memory) {
    if (memory == Memory::own) return {};
    if (memory == Memory::managed) {
      return device().has(sycl::aspect::usm_shared_allocations) ? ""
                                                                : "the device has no shared USM";
    }
    if (memory == Memory::pinned) {
      return shares_atomics_with_host(memory) ? "" : "the device promises no atomics in host USM";
    }
    return "SYCL has only device, shared and host USM";
  }

  static bool shares_atomics_with_host(Memory memory) {
    return (memory == Memory::managed &&
            device().has(sycl::aspect::usm_atomic_shared_allocations)) ||
           (memory == Memory::pinned && device().has(sycl::aspect::usm_atomic_host_allocations));
  }

  static std::shared_ptr<std::byte> allocate(Memory memory, std::size_t size) {
    if (memory == Memory::managed) return allocate_in<ManagedSpace>(size);
    if (memory == Memory::pinned) return allocate_in<PinnedSpace>(size);
    return HostBackend::allocate(memory, size);
  }

  static bool is_device_memory(const void* address) {
    return sycl::get_pointer_type(address,
                                  Kokkos::DefaultExecutionSpace().sycl_queue().get_context()) !=
           sycl::usm::alloc::unknown;
  }

  // Only some drivers tell what is free. The largest allocation is a bound on all.
  static std::size_t free_bytes() {
    const std::size_t largest = device().get_info<sycl::info::device::max_mem_alloc_size>();
    if (!device().has(sycl::aspect::ext_intel_free_memory)) return largest;
    return std::min<std::size_t>(largest,
                                 device().get_info<sycl::ext::intel::info::device::free_memory>());
  }

#ifdef __SYCL_DEVICE_ONLY__
  template <class Word>
  static Word fetch_add(Word* word, std::type_identity_t<Word> value) {
    return SyclAtomic<Word>(*word).fetch_add(value);
  }

  template <class T>
  static T* global_cell(T* /*otherwise*/) {
    return &global_device_cell<T>.get();
  }

  // SYCL does not tell where a work-item runs, and may run all work-groups one after another. So
  // the first group to start waits for a second, though not for ever.
  static bool meet_another_work_group(std::uint32_t* flags, std::uint32_t sign) {
    if (item().get_local_linear_id() != 0 || item().get_group_range().size() == 1) return false;
    const SyclAtomic<std::uint32_t> first(flags[0]);
    const SyclAtomic<std::uint32_t> second(flags[1]);
    if (first.exchange(sign) == sign) {
      second.store(sign);
      return false;
    }
    for (int look = 0; look < block_spin_limit; ++look) {
      if (second.load() == sign) return true;
    }
    return false;
  }

  struct Warp : HostBackend::Warp {
    static int size() { return static_cast<int>(lanes().get_max_local_range()[0]); }
    static int lane() { return static_cast<int>(lanes().get_local_linear_id()); }
    static bool is_whole() { return static_cast<int>(active().count()) == size(); }
    static bool is_first_on(const void* cell) {
      const auto address = reinterpret_cast<std::uintptr_t>(cell);
      const auto leader = static_cast<int>(active().find_low()[0]);
      return sycl::select_from_group(lanes(), address, leader) != address || lane() == leader;
    }
    static bool is_in_three_dimensional_block() { return item().get_local_range(0) > 1; }

   private:
    static sycl::sub_group lanes() { return item().get_sub_group(); }
    static sycl::ext::oneapi::sub_group_mask active() {
      return sycl::ext::oneapi::group_ballot(lanes(), true);
    }
  };
#else
  template <class Word>
  static Word fetch_add(Word* word, std::type_identity_t<Word> value) {
    return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
  }
#endif

 private:
  static sycl::device device() { return Kokkos::DefaultExecutionSpace().sycl_queue().get_device(); }

  // As in Kokkos's own UniqueToken, three dimensions serve kernels of any rank.
  static sycl::nd_item<3> item() {
#if defined(__INTEL_LLVM_COMPILER) && __INTEL_LLVM_COMPILER < 20250000
    return sycl::ext::oneapi::experimental::this_nd_item<3>();
#else
    return sycl::ext::oneapi::this_work_item::get_nd_item<3>();
#endif
  }
};

using DeviceBackend = SyclBackend;

}  // namespace atomicheck::detail
