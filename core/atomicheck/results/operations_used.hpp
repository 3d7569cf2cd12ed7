// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What a check's id says of the operations that it depends on.

#include <string>

#include "atomicheck/results/report.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

inline constexpr const char* race_between_operations = "race-between-operations";

bool tests_order(const CheckId& id);
// Whether the check is of a whole algorithm, such as a pattern, a container or a litmus test.
bool is_composite(const CheckId& id);
// Whether it is of one call in ordinary memory, and so speaks for that call everywhere.
bool is_basic(const CheckId& id);
// Whether it is of an expression such as a(i) * x, which only loads.
bool is_view_expression(const CheckId& id);

// Whatever the form and the subject: "mul" for fetch_mul, mul_fetch and a View's mul_assign. For a
// composite check, the name of what it is of: "ScatterView".
std::string operation_of(const CheckId& id);

// The operations without which the check cannot pass.
Names operations_used(const CheckId& id);

// Empty if it was not recorded.
std::string fact(const Result& result, const std::string& key);

// The other operations of a race that went wrong, if the file records them.
Names rivals_of(const Result& result);

}  // namespace atomicheck::detail
