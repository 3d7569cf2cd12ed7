#include "graph.hpp"

#include "check/kernel/atomic_graph_test.hpp"
#include "subject/kokkos_functions.hpp"

namespace atomicheck::detail {

Tally first_launch_of_its_file(const Performance& performance) {
  return race_in_graph<Kokkos::DefaultExecutionSpace, KokkosFunctions, GraphType>(performance);
}

}  // namespace atomicheck::detail
