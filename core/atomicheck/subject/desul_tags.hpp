// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <tuple>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/model/ordering.hpp"

namespace atomicheck::detail {

template <Order order>
using DesulOrder = std::tuple_element_t<
    static_cast<int>(order),
    std::tuple<desul::MemoryOrderRelaxed, desul::MemoryOrderAcquire, desul::MemoryOrderRelease,
               desul::MemoryOrderAcqRel, desul::MemoryOrderSeqCst>>;

template <Scope scope>
using DesulScope = std::tuple_element_t<
    static_cast<int>(scope),
    std::tuple<desul::MemoryScopeCaller, desul::MemoryScopeCore, desul::MemoryScopeDevice,
               desul::MemoryScopeNode, desul::MemoryScopeSystem>>;

template <class T>
KOKKOS_FUNCTION constexpr bool device_has(Op op, Order order) {
  const bool is_access = op == Op::load || op == Op::store;
  return is_valid_for(op, order) &&
         (!is_access || order != Order::seq_cst || DeviceBackend::has_seq_cst_accesses<T>);
}

// The same for the code that is being compiled, which for a host is any valid order.
template <class T>
KOKKOS_FUNCTION constexpr bool compiles(Op op, Order order) {
  return ATOMICHECK_IN_DEVICE_PASS ? device_has<T>(op, order) : is_valid_for(op, order);
}

// On a device desul has only one of the two widest scopes, and lock tables only at device and node
// scope.
template <class T>
KOKKOS_FUNCTION constexpr bool device_has(Scope scope) {
  constexpr bool is_lock_free = sizeof(T) == 4 || sizeof(T) == 8;
  switch (scope) {
    case Scope::caller: return DeviceBackend::has_caller_scope;
    case Scope::core: return is_lock_free;
    case Scope::node: return DeviceBackend::has_node_scope;
    case Scope::system: return DeviceBackend::has_system_scope && is_lock_free;
    case Scope::device: break;
  }
  return true;
}

// The scope that covers a device and its host.
inline constexpr Scope widest_device_scope =
    DeviceBackend::has_node_scope ? Scope::node : Scope::system;

}  // namespace atomicheck::detail
