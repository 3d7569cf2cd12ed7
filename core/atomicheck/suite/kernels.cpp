// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Instantiates the checks that have a kernel of their own: litmus tests, a lock that is held for
// long, and a graph.

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/checks/calls/held_lock.hpp"
#include "atomicheck/engine/kernel/atomic_litmus_test.hpp"
#include "atomicheck/engine/kernel/make_target.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"
#include "atomicheck/subject/synchronisation.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {

void add_kernel_checks(Catalog& catalog) {
  for_each_space([&]<class Execution>(std::type_identity<Execution>) {
    LitmusTarget litmus = make_litmus_target<Execution, Synchronisation>();
    litmus.has_seq_cst_accesses =
        runs_on_host<Execution> || DeviceBackend::has_seq_cst_accesses<Synchronisation::Word>;
    add_litmus_checks(catalog, litmus);
    if constexpr (!is_serial<Execution>) add_held_lock_check<Execution>(catalog);
  });
  const Target target =
      describe_target<DefaultExecution, KokkosFunctions, Record<double, 4>>("double4");
  add_graph_check(catalog, target.launched_by(first_launch_of_its_file()));
}

}  // namespace atomicheck::detail
