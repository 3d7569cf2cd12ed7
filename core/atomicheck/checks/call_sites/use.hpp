// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "atomicheck/model/edge_values.hpp"

namespace atomicheck::detail::call_sites {

// What a call site does with the result. A compiler picks its instruction by that: on x86 a test of
// one bit becomes `lock bts`, and a test for zero or the sign reads the flags of a `lock add`.
enum class Use { none, ignored, old_value, new_value, bit_test, zero_test, sign_test };

inline constexpr int use_count = 7;

// Sets of uses have a bit for each.
template <Use... uses>
inline constexpr unsigned use_set = ((1U << static_cast<int>(uses)) | ...);

inline constexpr unsigned three_forms = use_set<Use::none, Use::old_value, Use::new_value>;

ATOMICHECK_PORTABLE constexpr bool contains(unsigned uses, Use use) {
  return (uses >> static_cast<int>(use) & 1) != 0;
}

bool keeps_result(Use use);

// What the site keeps of a right call, which leaves `stored` in the cell.
Value result_of(const TypeModel& type, Op op, Use use, const Case& inputs, const Value& stored);

// The site as a user would write it. `function` replaces the usual name, if given.
std::string spelling_of(Op op, Use use, const std::string& operand,
                        const std::string& expected = {}, const char* function = nullptr);

}  // namespace atomicheck::detail::call_sites
