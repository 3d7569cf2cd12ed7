// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Faults of one call under one order and scope, as overloads that desul's own then lose to. They
// are caught only if each check hands desul the order and scope that its id names.

#include <Kokkos_Core.hpp>

#include "atomicheck/engine/kernel/negative_control.hpp"
#include "atomicheck/subject/desul_tags.hpp"

namespace desul {

namespace ours = atomicheck::detail;

KOKKOS_INLINE_FUNCTION int atomic_fetch_add(int* cell, int operand, MemoryOrderAcquire,
                                            MemoryScopeDevice) {
  return call_negative_control(ours::NegativeControl::racy, {ours::Op::add, ours::Form::fetch_op},
                               cell, operand, 0);
}

KOKKOS_INLINE_FUNCTION int atomic_fetch_or(int* cell, int operand, MemoryOrderRelease,
                                           MemoryScopeCore) {
  return call_negative_control(ours::NegativeControl::racy,
                               {ours::Op::bit_or, ours::Form::fetch_op}, cell, operand, 0);
}

KOKKOS_INLINE_FUNCTION int atomic_fetch_min(int* cell, int operand, MemoryOrderSeqCst order,
                                            ours::DesulScope<ours::widest_device_scope> scope) {
  return static_cast<int>(atomic_fetch_min(reinterpret_cast<unsigned*>(cell),
                                           static_cast<unsigned>(operand), order, scope));
}

}  // namespace desul

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/kernel/make_target.hpp"
#include "atomicheck/engine/kernel/team_launcher.hpp"
#include "atomicheck/subject/desul_ordered.hpp"
#include "unit_test/self/planted/planted_faults.hpp"

namespace atomicheck::detail::planted {

void add_ordered_call_faults(Catalog& catalog) {
  using Execution = DefaultExecution;
  const auto at = [](Ordering ordering, const TypeModel& type) {
    return describe_subject(DesulOrdered{ordering}, type);
  };
  Catalog checks;
  add_ordered_checks(
      checks, make_target<Execution, DesulOrdered, int>("int"),
      {at, [](Op, Ordering) { return true; }, team_launcher<Execution, DesulOrdered, int>()});
  add_catcher(catalog, checks, "acquire_add_is_not_atomic", "fetch_add", "acquire/device");
  add_catcher(catalog, checks, "core_scope_or_is_not_atomic", "fetch_or", "release/core");
  add_catcher(catalog, checks, "node_scope_min_is_unsigned", "fetch_min",
              std::string("seq_cst/") + name_of(widest_device_scope));
  // Each differs from a faulty one in the order or the scope alone.
  add_catcher(catalog, checks, "none", "fetch_add", "release/device");
  add_catcher(catalog, checks, "none", "fetch_or", "release/device");
  add_catcher(catalog, checks, "none", "fetch_min", "seq_cst/device");
}

}  // namespace atomicheck::detail::planted
