// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Which call sites the suite has, on which types.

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
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {
namespace call_sites {
namespace {

// Lists that only a build with all types has.
template <class... Lists>
#ifdef ATOMICHECK_SHORT_LIST
using Further = List<>;
#else
using Further = Join<Lists...>;
#endif

using Volatile =
    Join<VolatileSites<int>, Further<VolatileSites<unsigned long>, VolatileSites<double>>>;

using OtherOperands =
    Join<OtherOperandSites<int, double>, OtherOperandSites<long long, unsigned>,
         Further<OtherOperandSites<int, long long>, OtherOperandSites<unsigned long, int>,
                 OtherOperandSites<float, double>, OtherOperandSites<double, int>>>;

using ViewOperators =
    Join<ViewOperatorSites<int, double>,
         Further<ViewOperatorSites<int, long long>, ViewOperatorSites<int, unsigned>,
                 ViewOperatorSites<long long, int>, ViewOperatorSites<float, double>,
                 ViewOperatorSites<double, int>>>;

using OlderNames = Join<
    OlderNameSites<int>, OlderNameSites<float>,
    List<WeakCompareExchange<int>, WeakCompareExchange<float>, WeakLoop<int>>,
    Further<OlderNameSites<long long>, List<WeakCompareExchange<long long>, WeakLoop<double>>>>;

using Aliases = Join<AliasedSites<int>, AliasedSites<double>,
                     Further<AliasedSites<long long>, AliasedSites<float>>>;

using Reassignments = Join<ReassignedSites<int>, ReassignedSites<unsigned>,
                           Further<ReassignedSites<unsigned long>, ReassignedSites<double>>>;

using Uniforms = Join<UniformSites<int>, UniformSites<float>,
                      Further<UniformSites<unsigned long>, UniformSites<double>>>;

using Waits = Join<
    WaitSites<int, ByLoad, ByAdd, ByOr, ByMax, ByMin, ByCompareExchange, ByViewLoad, ByViewEqual,
              ByViewLess, ByViewAnd>,
    WaitSites<long long, ByLoad>, WaitSites<double, ByLoad, ByMax>,
    WaitSites<int, ByMemoryFence, ByOneWayFences, ByFencedStore, ByOrderedStore, ByOrderedAdd,
              ByOrderedOr, ByOrderedExchange, ByOrderedCompareExchange>,
    Further<WaitSites<unsigned char, ByLoad>, WaitSites<short, ByLoad>, WaitSites<unsigned, ByLoad>,
            WaitSites<unsigned long, ByLoad, ByAdd, ByOr>, WaitSites<float, ByLoad, ByAdd>,
            WaitSites<double, ByViewLess>, WaitSites<Complex, ByLoad>>>;

using Stacks = Join<
    StackSites<int>, List<OnStack<Op::add, double>, OnStack<Op::add, int, std::true_type>>,
    Further<Each<OnStack, unsigned long>::Of<Op::add, Op::max, Op::bit_or>,
            List<OnStack<Op::add, float>, OnStack<Op::max, double>, OnStack<Op::add, Complex>>>>;

using ReadOnlys = Join<List<ReadOnly<int>, ReadOnly<double>, ReadOnly<int, true>>,
                       Further<List<ReadOnly<short>, ReadOnly<long long>, ReadOnly<Complex>>>>;

template <class... Lists>
void add_lists(Catalog& catalog) {
  for_each_space(
      [&](auto space) { (add_sites<typename decltype(space)::type>(catalog, Lists()), ...); });
}

}  // namespace
}  // namespace call_sites

void add_call_site_checks(Catalog& catalog) {
  using namespace call_sites;
  add_lists<Uniforms, Waits,
            Join<Aliases, Reassignments, Volatile, OlderNames, List<Overflow<int>>>, OtherOperands,
            ViewOperators, Stacks, ReadOnlys>(catalog);
  for_each_space([&](auto space) {
    add_scratch_sites<typename decltype(space)::type>(catalog, ScratchSites());
  });
}

}  // namespace atomicheck::detail
