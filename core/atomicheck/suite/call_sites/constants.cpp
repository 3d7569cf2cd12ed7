// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/call_sites/kernel/single_calls.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {
namespace call_sites {

template <class T>
using NarrowSites =
    typename Each<ConstantOperands, T>::template Of<Op::add, Op::sub, Op::bit_and, Op::bit_or,
                                                    Op::bit_xor, Op::exchange>;

template <class Execution>
void add_constants(Catalog& catalog) {
  add_sites<Execution>(catalog, ConstantSites<long long>());
  add_sites<Execution>(catalog, ConstantSites<double>());
#ifndef ATOMICHECK_SHORT_LIST
  add_sites<Execution>(catalog, ConstantSites<int>());
  add_sites<Execution>(catalog, ConstantSites<unsigned long>());
  add_sites<Execution>(catalog, ConstantSites<float>());
  // A device updates these under a lock, so no atomic instruction there sees the constant.
  if constexpr (runs_on_host<Execution>) {
    add_sites<Execution>(catalog, Join<NarrowSites<short>, NarrowSites<unsigned char>>());
  }
#endif
}

}  // namespace call_sites

void add_constant_checks(Catalog& catalog) {
  for_each_space(
      [&](auto space) { call_sites::add_constants<typename decltype(space)::type>(catalog); });
}

}  // namespace atomicheck::detail
