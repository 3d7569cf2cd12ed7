// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <gmock/gmock.h>

#include <atomicheck/type_report.hpp>
#include <string>

#include "atomicheck/backend/backend.hpp"

namespace atomicheck::testing {

// On a busy machine there may be no verdict, but never a failure.
MATCHER(PassesUnlessBusy, "") {
  const std::string text = ::testing::PrintToString(arg);
  return ::testing::Value(text, ::testing::ContainsRegex(": [1-9][0-9]* pass, 0 fail")) &&
         (arg.passed() || text.find("never met on") != std::string::npos);
}

MATCHER_P(Says, words, "") {
  return ::testing::PrintToString(arg).find(words) != std::string::npos;
}

inline constexpr bool has_locks = detail::DeviceBackend::has_locks;

// For a lock-based type.
MATCHER(PassesIfLocksWork, "") {
  if (has_locks) return ::testing::Value(arg, PassesUnlessBusy());
  return !arg.passed() && ::testing::Value(arg, Says("known defect sycl-locks-do-nothing: "));
}

}  // namespace atomicheck::testing
