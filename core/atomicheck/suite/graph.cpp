// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A lock-based atomic in a Kokkos::Graph. This file must launch nothing else, so that the graph is
// its first launch.

#include "atomicheck/engine/kernel/graph_launcher.hpp"

#include "atomicheck/subject/kokkos_functions.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {

Launcher first_launch_of_its_file() {
  return graph_launcher<DefaultExecution, KokkosFunctions, Record<double, 4>>();
}

}  // namespace atomicheck::detail
