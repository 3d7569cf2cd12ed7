// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/engine/litmus/litmus.hpp"
#include "atomicheck/engine/space/space.hpp"
#include "atomicheck/model/random.hpp"

namespace atomicheck::detail {

// How many threads of the space can take part. On a device, few enough that all are resident.
int litmus_threads(const Space& space);

LitmusSetting draw_setting(const Space& space, int roles, bool within_team, Random& random);

}  // namespace atomicheck::detail
