// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The checks of the family `containers` on a Kokkos into whose headers CMakeLists.txt has written
// faults.

#include <map>
#include <stdexcept>

#include "atomicheck/checks/containers/acquisition_driver.hpp"
#include "atomicheck/checks/containers/bin_sort_driver.hpp"
#include "atomicheck/checks/containers/bitset_driver.hpp"
#include "atomicheck/checks/containers/kernel_scatter_driver.hpp"
#include "atomicheck/checks/containers/map_driver.hpp"
#include "atomicheck/checks/containers/memory_pool_driver.hpp"
#include "atomicheck/checks/containers/scatter_driver.hpp"
#include "atomicheck/checks/containers/view_driver.hpp"
#include "unit_test/gtest_adapter.hpp"

namespace atomicheck::detail::containers {
namespace {

using E = DefaultExecution;

// Keeps the checks that `add` makes whose use, the last part of the id, has a fault or `none`.
void plant(Catalog& catalog, void (*add)(Catalog&, const Site&),
           const std::map<std::string, std::string>& fault_by_use) {
  Catalog all;
  add(all, site_of<E>());
  std::size_t kept = 0;
  for (Check& check : all) {
    const auto fault =
        fault_by_use.find(check.spec.variant.substr(check.spec.variant.rfind('/') + 1));
    if (fault == fault_by_use.end()) continue;
    check.spec.subject = fault->second;
    catalog.push_back(check);
    ++kept;
  }
  if (kept != fault_by_use.size()) throw std::logic_error("a planted fault has no check");
}

template <ScatterOperation Operation, Scalar Type, class Duplication>
void add_rank_one(Catalog& catalog, const Site& site) {
  add_scatter<E, Operation, Type, 1, Kokkos::LayoutRight, Duplication, ke::ScatterAtomic>(catalog,
                                                                                          site);
}

template <class Of>
void add_view_of(Catalog& catalog, const Site& site) {
  add_view<E, Of>(catalog, site, "planted");
}

template <template <class> class Pool, int Bits>
void add_generator(Catalog& catalog, const Site& site) {
  add_random_pool<E, Pool>(catalog, site, Bits == 64 ? "xorshift64" : "xorshift1024");
}

template <class Keys, class Values, class Cells, bool is_atomic>
struct AddEach {
  Keys keys;
  Values values;
  Cells cells;

  KOKKOS_FUNCTION void operator()(int i) const {
    if (is_atomic) return Kokkos::atomic_add(&cells(keys(i)), values(i));
    cells(keys(i)) += values(i);
  }
};

// Stands in for reduce_by_key, whatever its options.
template <bool is_atomic, int items_left_out = 0>
struct PlainSum {
  template <class Keys, class Values, class Cells, class... Options>
  static void call(const E& exec, const Keys& keys, const Values& values, const Cells& cells,
                   Options&&... /*options*/) {
    Kokkos::parallel_for(
        Kokkos::RangePolicy<E>(exec, 0, std::max(keys.extent_int(0) - items_left_out, 0)),
        AddEach<Keys, Values, Cells, is_atomic>{keys, values, cells});
  }
};

template <KeyedOperation operation, class Subject>
void add_keyed(Catalog& catalog, const Site& site) {
  add_keyed_reduction<E, operation, double, double, int, false, Subject>(catalog, site, "double");
}

template <class T, bool is_reproducible = false, bool has_columns = true>
void add_own_scatter(Catalog& catalog, const Site& site) {
  add_kernel_scatter<E, is_reproducible, T, has_columns>(catalog, site, "planted");
}

void plant_in_own_scatter(Catalog& all) {
  plant(all, add_own_scatter<double>, {{"race", "none"}, {"sequence", "none"}});
  plant(all, add_own_scatter<double, true>, {{"race", "carry_dropped"}});
  plant(all, add_own_scatter<float, true, false>, {{"sequence", "low_bits_cut"}});
  if constexpr (runs_on_host<E>) {
    plant(all, add_own_scatter<float, false, false>, {{"race", "bins_shared"}});
    plant(all, add_own_scatter<int, false, false>, {{"sequence", "bins_not_cleared"}});
  }
#ifdef KOKKOS_ENABLE_CUDA
  plant(all, add_own_scatter<int>, {{"sequence", "bins_not_cleared"}});
  plant(all, add_own_scatter<long>, {{"sequence", "components_swapped"}});
#endif
}

Catalog make_catalog() {
  using Op = ScatterOperation;
  using Single = ke::ScatterNonDuplicated;
  using Copies = ke::ScatterDuplicated;
  Catalog all;
  plant(all, add_rank_one<Op::max, Scalar::real64, Copies>, {{"sequence", "max_starts_from_zero"}});
  plant(all, add_rank_one<Op::min, Scalar::real64, Single>, {{"race", "min_not_atomic"}});
  plant(all, add_rank_one<Op::sum, Scalar::int64, Single>,
        {{"sequence", "reset_overruns"}, {"race", "none"}});
  if constexpr (runs_on_host<E>) {
    plant(all, add_rank_one<Op::sum, Scalar::int32, Copies>,
          {{"sequence", "first_copy_left_out"}, {"race", "first_copy_left_out"}});
  }
#if KOKKOS_VERSION >= 40700  // the lines that these faults go into are no older
  plant(all, add_view_of<OfOffsetView<E, unsigned>>, {{"sequence", "last_index_ignored"}});
  plant(all, add_view_of<OfAtomicRef<double>>,
        {{"race", "exchange_not_atomic"}, {"sequence", "assignment_skips_negative"}});
#ifdef ATOMICHECK_HAS_ATOMIC_ACCESSOR
  plant(all, add_accessor_scope<E>, {{"scope", "scope_ignored"}});
  if constexpr (sizeof(std::size_t) == 8) {
    plant(all, add_view_of<OfMdspan<unsigned>>,
          {{"past_32_bits", "offset_truncated"}, {"sequence", "none"}});
  }
#endif
  plant(all, add_bin_sort<E>, {{"race", "place_not_atomic"}, {"sequence", "value_repeated"}});
#endif
  plant(all, add_map<E, MapKind::int_to_double>,
        {{"race", "add_not_atomic"}, {"sequence", "clear_keeps_entries"}});
  plant(all, add_map<E, MapKind::colliding_set>,
        {{"overflow", "failure_not_flagged"}, {"rehash", "rehash_drops_entries"}});
  plant(all, add_bitset<E>, {{"race", "set_not_atomic"}, {"sequence", "spare_bits_set"}});
  // Only a device's thread may hold several tokens, and so meets the fault without a race.
  plant(all, add_tokens<E, TokenKind::global>,
        {{"race", "token_shared"}, {"sequence", runs_on_host<E> ? "none" : "token_shared"}});
  plant(all, add_memory_pool<E>, {{"race", "block_too_small"}, {"sequence", "block_too_small"}});
  plant(all, add_generator<Kokkos::Random_XorShift64_Pool, 64>,
        {{"race", "state_shared"}, {"sequence", "none"}});
  plant(all, add_generator<Kokkos::Random_XorShift1024_Pool, 1024>,
        {{"sequence", "position_not_saved"}});
  plant(all, add_keyed<KeyedOperation::sum, PlainSum<true>>,
        {{"race", "none"}, {"sequence", "none"}});
  plant(all, add_keyed<KeyedOperation::sum, PlainSum<false>>, {{"race", "sum_not_atomic"}});
  plant(all, add_keyed<KeyedOperation::sum, PlainSum<true, 1>>,
        {{"sequence", "last_item_left_out"}});
  plant(all, add_keyed<KeyedOperation::reproducible_sum, PlainSum<true>>,
        {{"race", "sum_not_exact"}, {"sequence", "sum_not_exact"}});
  plant_in_own_scatter(all);
  return all;
}

}  // namespace
}  // namespace atomicheck::detail::containers

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return run_program(
      argc, argv, {Suite::planted, containers::make_catalog, kokkos_runtime, run_as_google_tests});
}
