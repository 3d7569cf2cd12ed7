// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The family `patterns`, in one execution space.

#include <functional>
#include <string>

#include "atomicheck/checks/patterns/trials.hpp"
#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/evidence.hpp"
#include "atomicheck/engine/space/spaces.hpp"

namespace atomicheck::detail::patterns {

template <class Execution>
Result repeat_trial(const std::function<std::string(Trials<Execution>&)>& trial,
                    const Effort& effort, Random& random) {
  constexpr int size = runs_on_host<Execution> ? 1 << 12 : 1 << 16;
  Trials<Execution> trials(size, random);
  return repeat_kernel(space_of<Execution>(), size, effort, [&]() -> std::optional<Result> {
    std::string complaint = trial(trials);
    if (complaint.empty()) return std::nullopt;
    return failure("race", std::move(complaint));
  });
}

template <class Execution>
void add_patterns(Catalog& catalog, const char* subject) {
  namespace ke = Kokkos::Experimental;
  using Own = Trials<Execution>;
  const auto add = [&](const std::string& name, const char* type,
                       std::function<std::string(Own&)> trial, const char* mode = "") {
    Check& check = catalog.emplace_back();
    check.id = {space_name<Execution>(), "patterns", subject, name, type, mode};
    check.concurrent = !is_serial<Execution>;
    check.run = [trial = std::move(trial)](const Effort& effort, Random& random) {
      return repeat_trial<Execution>(trial, effort, random);
    };
  };
  const auto add_modes = [&]<class Op>(const std::string& name, Op /*operation*/) {
    add(name, "double",
        &Own::template scatter_view<Op, ke::ScatterNonDuplicated, ke::ScatterAtomic>, "atomic");
    if constexpr (runs_on_host<Execution>) {
      add(name, "double",
          &Own::template scatter_view<Op, ke::ScatterDuplicated, ke::ScatterNonAtomic>,
          "duplicated");
      add(name, "double", &Own::template scatter_view<Op, ke::ScatterDuplicated, ke::ScatterAtomic>,
          "duplicated_atomic");
    }
  };
  add("scatter_forces", "double", &Own::forces);
  add_modes("scatter_view_sum", ke::ScatterSum());
  add_modes("scatter_view_product", ke::ScatterProd());
  add_modes("scatter_view_min", ke::ScatterMin());
  add_modes("scatter_view_max", ke::ScatterMax());
  add("transposed_product", "double", &Own::transposed_product);
  add("arg_min", "unsigned_long", &Own::arg_min);
  add("claim_slots", "int", &Own::bins);
  add("hash_insertion", "int", &Own::hash_insertion);
  add("unordered_map", "int", [](Own& own) { return own.first_of_each_key(true); });
  add("bitset", "unsigned", [](Own& own) { return own.first_of_each_key(false); });
  add("union_find", "int", &Own::union_find);
  add("tree_build", "int", &Own::tree_build);
}

}  // namespace atomicheck::detail::patterns
