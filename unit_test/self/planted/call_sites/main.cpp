// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The real call sites and their judges, on a Kokkos with faults in its headers.

#include "unit_test/self/planted/call_sites/faults.hpp"

#include <Kokkos_Core.hpp>
#include <concepts>

namespace Kokkos {

// An overload that subtracts by adding, and negates the operand before it widens it.
template <std::same_as<unsigned> Unsigned>
KOKKOS_FUNCTION long long atomic_fetch_sub(long long* cell, Unsigned operand) {
  return atomic_fetch_add(cell, 0U - operand);
}

}  // namespace Kokkos

#include "atomicheck/checks/call_sites/kernel/aliased.hpp"
#include "atomicheck/checks/call_sites/kernel/compare_exchange.hpp"
#include "atomicheck/checks/call_sites/kernel/read_only.hpp"
#include "atomicheck/checks/call_sites/kernel/reassigned.hpp"
#include "atomicheck/checks/call_sites/kernel/scratch.hpp"
#include "atomicheck/checks/call_sites/kernel/single_calls.hpp"
#include "atomicheck/checks/call_sites/kernel/stack.hpp"
#include "atomicheck/checks/call_sites/kernel/uniform.hpp"
#include "atomicheck/checks/call_sites/kernel/view_operators.hpp"
#include "atomicheck/checks/call_sites/kernel/wait.hpp"
#include "unit_test/gtest_adapter.hpp"

namespace atomicheck::detail::call_sites {
namespace {

using Execution = DefaultExecution;

template <class Faulty, class Control = void>
void plant(Catalog& catalog, const char* fault) {
  add_sites<Execution>(catalog, List<Faulty>(), fault);
  if constexpr (!std::is_void_v<Control>) add_sites<Execution>(catalog, List<Control>(), "none");
}

template <class T>
using Volatile = VariableOperand<Op::add, T, T, volatile T>;
template <class T, class Operand>
using Subtracting = VariableOperand<Op::sub, T, Operand, T>;
template <class T>
using SubtractingFromView = ViewOperatorSite<Op::sub, T, int, std::true_type>;

Catalog make_catalog() {
  Catalog catalog;
  plant<ConstantOperands<Op::add, unsigned>, ConstantOperands<Op::add, int>>(
      catalog, "constant_zero_skipped");
  plant<ConstantOperands<Op::bit_or, unsigned long long>>(catalog, "constant_bit_32_is_bit_0");
  plant<Uniform<Op::add, float>, Uniform<Op::add, double>>(catalog,
                                                           "merged_with_zero_times_operand");
  plant<Waiting<ByLoad, long long>, Waiting<ByLoad, int>>(catalog, "load_is_plain");
  plant<Waiting<ByOneWayFences>, Waiting<ByMemoryFence>>(catalog, "fences_are_empty");
  plant<Aliased<Op::max, unsigned>, Aliased<Op::max, int>>(catalog, "first_read_is_merged");
  plant<Reassigned<Op::bit_xor, long, std::true_type>,
        Reassigned<Op::bit_xor, int, std::true_type>>(catalog, "operand_is_overwritten");
  plant<Volatile<long>, Volatile<int>>(catalog, "volatile_cell_is_copied");
  plant<Subtracting<long long, unsigned>, Subtracting<long long, int>>(catalog,
                                                                       "negated_before_widening");
  plant<SubtractingFromView<unsigned long long>, SubtractingFromView<long long>>(
      catalog, "operand_not_sign_extended");
  plant<WeakCompareExchange<unsigned>, WeakCompareExchange<int>>(catalog, "expected_not_updated");
  plant<WeakLoop<long>, WeakLoop<int>>(catalog, "failure_reported_as_success");
  plant<OnStack<Op::sub, long>, OnStack<Op::add, double>>(catalog, "stack_is_not_updated");
  if constexpr (has_older_names) {
    plant<OlderName<Op::inc, long>, OlderName<Op::inc, int>>(catalog, "increments_twice");
  }
  // A device has no read-only pages, and Kokkos 4 has this fault for every type.
  if constexpr (runs_on_host<Execution>) {
    plant<ReadOnly<unsigned>, std::conditional_t<KOKKOS_VERSION >= 50200, ReadOnly<int>, void>>(
        catalog, "load_is_compare_exchange");
  }
  if constexpr (has_scratch_instructions) {
    add_scratch_sites<Execution>(catalog, List<InScratch<Op::min, long>>(),
                                 "scratch_min_is_unsigned");
    add_scratch_sites<Execution>(catalog, List<Uniform<Op::sub, unsigned>>(),
                                 "scratch_sub_is_plain");
    add_scratch_sites<Execution>(catalog, List<InScratch<Op::min, int>, Uniform<Op::sub, int>>(),
                                 "none");
    // The same faulty functions are right in any other memory.
    add_sites<Execution>(
        catalog, List<VariableOperand<Op::min, long, long, long>, Uniform<Op::sub, unsigned>>(),
        "none");
  }
  return catalog;
}

}  // namespace
}  // namespace atomicheck::detail::call_sites

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return run_program(
      argc, argv, {Suite::planted, call_sites::make_catalog, kokkos_runtime, run_as_google_tests});
}
