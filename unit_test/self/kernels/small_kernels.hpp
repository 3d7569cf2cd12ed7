// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <gmock/gmock.h>

#include <Kokkos_Core.hpp>
#include <atomicheck/check_kernel.hpp>
#include <functional>
#include <string>

namespace atomicheck::testing {

inline bool has_words(const KernelReport& report, const std::string& words) {
  return ::testing::PrintToString(report).find(words) != std::string::npos;
}

MATCHER(Passes, "") { return arg.passed(); }
MATCHER_P(Reports, words, "") { return has_words(arg, words); }
MATCHER_P(Fails, words, "") { return arg.failed() && has_words(arg, words); }
MATCHER_P(HasNoVerdict, why, "") { return !arg.passed() && !arg.failed() && has_words(arg, why); }

using Host = Kokkos::DefaultHostExecutionSpace;
using HostInts = Kokkos::View<int*, Kokkos::HostSpace>;
using HostDoubles = Kokkos::View<double*, Kokkos::HostSpace>;

// One type of functor for all small kernels, so that the launches are compiled once.
using Body = std::function<void(int)>;

template <class... Outputs>
KernelReport check_on_host(const KernelOptions& options, int count, const Body& body,
                           const Outputs&... outputs) {
  return check_kernel(options, Kokkos::RangePolicy<Host>(0, count), body, outputs...);
}

}  // namespace atomicheck::testing
