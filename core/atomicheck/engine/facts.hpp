// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What a failure records for its cause and its reproducer. docs/results.md lists the keys.

#include <map>
#include <string>
#include <vector>

#include "atomicheck/engine/cases.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

using Facts = std::map<std::string, std::string>;

// Whether every sound Kokkos gives the same bits.
bool has_one_answer(const TypeModel& type, Call call, const Case& input);

// The case, and what is right for it.
Facts value_facts(const TypeModel& type, Call call, const Case& input);

// The rivals among the suspects, and values with which two calls show a lost update.
Facts race_facts(const Target& target, Call call, const std::vector<Call>& suspects,
                 Random& random);

}  // namespace atomicheck::detail
