#pragma once

// The family `patterns`, in one execution space.

#include <functional>
#include <string>

#include "check/check.hpp"
#include "check/kernel/spaces.hpp"
#include "check/kernel/trusted.hpp"
#include "trials.hpp"

namespace atomicheck::detail::patterns {

// The idioms stay free of instruments. Evidence that threads met comes from a racy count in a
// launch of the same size, right after theirs.
struct RacyCount {
  std::uint32_t* count;
  KOKKOS_FUNCTION void operator()(int /*index*/) const {
    trusted::store(count, trusted::load(count) + 1);
  }
};

template <class Execution>
Result repeat_trial(const std::function<std::string(Trials<Execution>&)>& trial,
                    const Effort& effort, Random& random) {
  constexpr int size = runs_on_host<Execution> ? 1 << 12 : 1 << 16;
  constexpr int time_factor = 4;
  Space& space = space_of<Execution>();
  Trials<Execution> trials(size, random);
  const Kokkos::View<std::uint32_t, Execution> count("count");
  const bool races = space.why_no_race().empty();
  // A launch of a device is worth many of a host.
  const int needed = !races ? 0 : std::max(1, effort.evidence / (space.is_device() ? 25 : 2));
  int launches = 0;
  int met = 0;
  const auto enough = Clock::now() + effort.race_time * time_factor;
  const auto give_up = enough + space.patience(effort.patience);
  do {
    ++launches;
    if (std::string complaint = trial(trials); !complaint.empty())
      return failure("race", std::move(complaint));
    std::uint32_t counted = 0;
    Kokkos::deep_copy(count, counted);
    Kokkos::parallel_for("atomicheck::racy_count", Kokkos::RangePolicy<Execution>(0, size),
                         RacyCount{count.data()});
    Kokkos::deep_copy(counted, count);
    met += counted < size ? 1 : 0;
  } while (races && space.usable_threads() > 1 && Clock::now() < (met < needed ? give_up : enough));

  space.note_meeting(met >= needed);
  Result result = met >= needed ? Result(Outcome::pass)
                                : Result(Outcome::inconclusive, "the threads hardly met");
  result.evidence = {{"launches", launches}, {"twin_caught", met}};
  return result;
}

template <class Execution>
void add_patterns(Catalog& catalog, const char* subject) {
  namespace ke = Kokkos::Experimental;
  using Own = Trials<Execution>;
  const auto add = [&](const std::string& name, const char* type,
                       std::function<std::string(Own&)> trial, const char* mode = "") {
    Check& check = catalog.emplace_back();
    check.space = space_name<Execution>();
    check.family = "patterns";
    check.subject = subject;
    check.operation = name;
    check.type = type;
    check.variant = mode;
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
