// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The family `patterns`, in one execution space.

#include <functional>
#include <string>

#include "atomicheck/checks/containers/topics.hpp"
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
  const auto add = [&](const std::string& name, const Topic& topic, const char* type,
                       std::function<std::string(Own&)> trial, const char* mode = "") {
    Check& check = catalog.emplace_back();
    check.spec = {space_name<Execution>(), "patterns", subject, name, type, mode, topic};
    check.concurrent = !is_serial<Execution>;
    check.run = [trial = std::move(trial)](const Effort& effort, Random& random) {
      return repeat_trial<Execution>(trial, effort, random);
    };
  };
  const auto add_idiom = [&](const std::string& name, Op op, const char* type,
                             std::function<std::string(Own&)> trial) {
    add(name, Topic::algorithm("the pattern " + name, {op}), type, std::move(trial));
  };
  const auto add_modes = [&]<class Reduction>(const std::string& name, Op op, Reduction /*tag*/) {
    // Kokkos 4 has loops of its own for all but a sum.
    const Topic topic =
        Topic::accessor("ScatterView", {op, op == Op::add ? op : Op::compare_exchange});
    add(name, topic, "double",
        &Own::template scatter_view<Reduction, ke::ScatterNonDuplicated, ke::ScatterAtomic>,
        "atomic");
    if constexpr (runs_on_host<Execution>) {
      add(name, Topic::accessor("ScatterView", {}), "double",
          &Own::template scatter_view<Reduction, ke::ScatterDuplicated, ke::ScatterNonAtomic>,
          "duplicated");
      add(name, topic, "double",
          &Own::template scatter_view<Reduction, ke::ScatterDuplicated, ke::ScatterAtomic>,
          "duplicated_atomic");
    }
  };
  add("scatter_forces", Topic::accessor("the pattern scatter_forces", {Op::add, Op::sub}), "double",
      &Own::forces);
  add_modes("scatter_view_sum", Op::add, ke::ScatterSum());
  add_modes("scatter_view_product", Op::mul, ke::ScatterProd());
  add_modes("scatter_view_min", Op::min, ke::ScatterMin());
  add_modes("scatter_view_max", Op::max, ke::ScatterMax());
  add_idiom("transposed_product", Op::add, "double", &Own::transposed_product);
  add_idiom("arg_min", Op::min, "unsigned_long", &Own::arg_min);
  add_idiom("claim_slots", Op::add, "int", &Own::bins);
  add_idiom("hash_insertion", Op::compare_exchange, "int", &Own::hash_insertion);
  add("unordered_map", containers::map_topic(), "int",
      [](Own& own) { return own.first_of_each_key(true); });
  add("bitset", containers::bitset_topic(), "unsigned",
      [](Own& own) { return own.first_of_each_key(false); });
  add_idiom("union_find", Op::compare_exchange, "int", &Own::union_find);
  add_idiom("tree_build", Op::add, "int", &Own::tree_build);
}

}  // namespace atomicheck::detail::patterns
