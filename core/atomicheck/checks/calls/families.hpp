// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Each function adds a family's checks of the target's calls to the catalog, and runs nothing.

#include <functional>
#include <string>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/target.hpp"
#include "atomicheck/model/ordering.hpp"

namespace atomicheck::detail {

void add_value_checks(Catalog& catalog, const SharedTarget& target);
void add_contention_checks(Catalog& catalog, const SharedTarget& target);
void add_tearing_checks(Catalog& catalog, const SharedTarget& target);
void add_neighbour_checks(Catalog& catalog, const SharedTarget& target);

// `contention`, `tearing` and `neighbours`.
void add_race_checks(Catalog& catalog, const SharedTarget& target);
// Those and `values`.
void add_call_checks(Catalog& catalog, const Target& target);

// Lanes of a warp enter and leave the lock of one cell as they please.
void add_divergence_check(Catalog& catalog, const Target& target);
// Races between std::threads, for a target on Serial with the std_thread_launcher.
void add_std_thread_checks(Catalog& catalog, Target target);

// Cells in each kind of memory that the space has.
void add_memory_kind_checks(Catalog& catalog, const Target& target);

// The rest of the family `memory` takes a target with the launcher that the comment names.

// team_launcher: cells in scratch memory of both levels.
void add_scratch_checks(Catalog& catalog, const Target& target);
// team_launcher: teams of odd shapes, and nested policies.
void add_team_shape_checks(Catalog& catalog, const Target& target);
// md_range_launcher of this rank.
void add_md_range_checks(Catalog& catalog, const Target& target, int rank);
// graph_launcher.
void add_graph_check(Catalog& catalog, const Target& target);
// host_and_device_launcher: cells in each kind of memory that both can reach.
void add_host_and_device_checks(Catalog& catalog, Target target);
// Any with two sides. With `advice`, the outcome is only observed.
void add_two_sided_checks(Catalog& catalog, const Target& target, const std::string& variant,
                          const std::string& advice = {});

// A subject that takes a memory order and a scope.
struct OrderedSubject {
  SubjectModel (*at)(Ordering, const TypeModel&);
  bool (*exists)(Op, Ordering);  // in the target's space
  Launcher in_teams;
};

// One check for each call, order and scope.
void add_ordered_checks(Catalog& catalog, const Target& target, const OrderedSubject& subject);

// The bodies of checks, for families that run them under other conditions.
Result check_values(const Target& target, Call call, const Effort& effort, Random& random);
Result check_contention(const Target& target, Call call, const Effort& effort, Random& random);
// Both, as one of many. Wrong values never hide a race behind a known defect's symptom.
Result check_values_and_contention(const Target& target, Call call, const Effort& effort,
                                   Random& random);
// A short race of one call on one cell, judged by its history and by how often the sides meet.
Result check_two_sides(Target target, Call call, const Effort& effort, Random& random);

using CheckBody = std::function<Result(const Target&, Call, const Effort&, Random&)>;

// Runs one of those on the target's kind of memory, with no rival that is not promised there.
Result check_as_promised(const Target& target, Call call, const Effort& effort, Random& random,
                         const CheckBody& check);

}  // namespace atomicheck::detail
