// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the suite needs of a device beyond Kokkos. Only this folder knows one vendor from another.

#include <Kokkos_Core.hpp>
#include <concepts>
#include <span>

#if defined(KOKKOS_ENABLE_CUDA)
#include "atomicheck/backend/cuda.hpp"
#elif defined(KOKKOS_ENABLE_HIP)
#include "atomicheck/backend/hip.hpp"
#elif defined(KOKKOS_ENABLE_SYCL)
#include "atomicheck/backend/sycl.hpp"
#else
#include "atomicheck/backend/host.hpp"
namespace atomicheck::detail {
using DeviceBackend = HostBackend;
}
#endif

namespace atomicheck::detail {

// host.hpp says what each member is for.
template <class B>
concept Backend = requires(Memory memory, std::size_t size, Environment& environment,
                           std::uint32_t* word, std::span<const std::byte> handle) {
  { B::is_gpu } -> std::convertible_to<bool>;
  { B::has_caller_scope } -> std::convertible_to<bool>;
  { B::has_node_scope } -> std::convertible_to<bool>;
  { B::has_system_scope } -> std::convertible_to<bool>;
  { B::has_int128 } -> std::convertible_to<bool>;
  { B::work_group_size } -> std::convertible_to<int>;
  { B::has_locks } -> std::convertible_to<bool>;
  { B::block_spin_limit } -> std::convertible_to<int>;
  { B::token_search_may_hang } -> std::convertible_to<bool>;
  { B::least_timeout } -> std::convertible_to<double>;
  { B::template has_seq_cst_accesses<int> } -> std::convertible_to<bool>;
  typename B::ManagedSpace;
  typename B::PinnedSpace;

  B::describe(environment);
  { B::warp_size() } -> std::same_as<int>;
  { B::has_one_multiprocessor() } -> std::same_as<bool>;
  { B::teams_at_once() } -> std::same_as<int>;
  { B::lacks(memory) } -> std::same_as<std::string>;
  { B::shares_atomics_with_host(memory) } -> std::same_as<bool>;
  { B::allocate(memory, size) } -> std::same_as<std::shared_ptr<std::byte>>;
  { B::is_device_memory(word) } -> std::same_as<bool>;
  { B::free_bytes() } -> std::same_as<std::size_t>;
  { B::allocate_for_processes(size) } -> std::same_as<SharedAllocation>;
  { B::open_allocation(handle) } -> std::same_as<std::byte*>;

  { B::fetch_add(word, 1) } -> std::same_as<std::uint32_t>;
  { B::global_cell(word) } -> std::same_as<std::uint32_t*>;
  { B::multiprocessor_bit() } -> std::same_as<std::uint64_t>;
  { B::meet_another_work_group(word, 1) } -> std::same_as<bool>;
  requires std::constructible_from<typename B::Lockstep, bool>;
  { B::Warp::lane() } -> std::same_as<int>;
};

static_assert(Backend<DeviceBackend>);

using Lockstep = DeviceBackend::Lockstep;

// Whether another process can open the device's memory.
#ifdef ATOMICHECK_VENDOR
inline constexpr bool has_memory_handles = true;
#else
inline constexpr bool has_memory_handles = false;
#endif

}  // namespace atomicheck::detail
