// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "atomicheck/engine/target.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/type_options.hpp"
#include "atomicheck/type_report.hpp"

namespace atomicheck::detail {

// The subject in the ids of a user's own functions.
inline constexpr const char* own_subject = "own";

// What a type has in place of an operator that Kokkos needs.
enum class NearMiss : std::uint8_t { none, compound_assignment, not_const };

// All that needs the user's type, the user's Kokkos or the user's compiler.
struct PreparedType {
  Target target;
  std::uint64_t (*run_plain_cases)(const CaseTable&) = nullptr;  // the same without atomics
  bool lock_free = false;
  std::string qualified_name;
  std::vector<Call> overloads;  // the type's own, which the target calls in place of Kokkos's
  std::array<NearMiss, op_count> near_misses{};
  Environment environment;

  // From check_function, whose target has one call.
  bool is_function() const { return target.subject.name == own_subject; }
  // The user cannot change such a type.
  bool is_of_a_library() const {
    return qualified_name.starts_with("Kokkos::") || qualified_name.starts_with("std::");
  }
};

TypeReport check_prepared(PreparedType prepared, const TypeOptions& options);

// "geometry::Dual" from a signature that holds "[with T = geometry::Dual; ...]".
std::string qualified_name_in(const std::string& signature);
// "Dual" from that, as one word.
std::string short_name(std::string qualified_name);

}  // namespace atomicheck::detail
