#pragma once

#include "check/launch.hpp"
#include "model/types.hpp"

namespace atomicheck::detail {

using GraphType = Record<double, 4>;  // always under a lock

// Races inside a Kokkos::Graph on the default space. graph.cpp must launch nothing else.
Tally first_launch_of_its_file(const Performance& performance);

}  // namespace atomicheck::detail
