#pragma once

#include "../../model/random.hpp"
#include "../space.hpp"
#include "litmus.hpp"

namespace atomicheck::detail {

// How many threads of the space can take part. On a device, few enough that all are resident.
int litmus_threads(const Space& space);

LitmusSetting draw_setting(const Space& space, int roles, bool within_team, Random& random);

}  // namespace atomicheck::detail
