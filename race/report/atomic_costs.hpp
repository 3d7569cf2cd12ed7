// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "race/report/gpus.hpp"

namespace atomicheck::race {

// The atomics that ran, by kernel and line, the dearest first. See docs/atomic-costs.md.
std::string atomic_costs_on(const Gpu& gpu);

}  // namespace atomicheck::race
