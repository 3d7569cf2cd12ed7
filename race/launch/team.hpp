// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Runs the threads of each team in turn, from barrier to barrier.

#include "atomicheck/race_check/runtime.hpp"
#include "race/order/actors.hpp"

namespace atomicheck::race {

// Runs every team whose rank is a multiple of `stride`. `reversed` turns round the order of the
// teams, of the threads, and of the joins. The joined value is left at the start of the arena's
// values.
void run_teams(const TeamLaunch& launch, const TeamShape& shape, bool reversed, int stride = 1);

}  // namespace atomicheck::race
