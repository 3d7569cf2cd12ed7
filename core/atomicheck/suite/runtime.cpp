// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/runtime.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>

#include "atomicheck/backend/describe_backend.hpp"
#include "atomicheck/engine/space/cores.hpp"
#include "atomicheck/engine/space/slowdown.hpp"
#include "atomicheck/support/arguments.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {

Environment describe_build() {
  Environment environment = describe_configuration();
  describe_compiler(environment);
  return environment;
}

void start_kokkos(std::vector<std::string> flags, Environment& environment) {
  // OpenMP has read its settings by now. This only spares the user Kokkos's advice on binding.
  setenv("OMP_PROC_BIND", "false", 0);
  // Unasked, OpenMP ignores a CPU quota, and Kokkos's Threads without hwloc starts one thread.
  bool needs_count = cpu_quota() && std::getenv("OMP_NUM_THREADS") == nullptr;
#if defined(KOKKOS_ENABLE_THREADS) && !defined(KOKKOS_ENABLE_HWLOC)
  needs_count = true;
#endif
  constexpr int most_threads = 512;  // that Threads takes
  if (needs_count)
    setenv("KOKKOS_NUM_THREADS", std::to_string(std::min(usable_cores(), most_threads)).c_str(), 0);
  flags.insert(flags.begin(), "atomicheck");
  std::vector<char*> arguments = argv_of(flags);
  int count = static_cast<int>(flags.size());
  const bool was_running = Kokkos::is_initialized();
  if (!was_running) Kokkos::initialize(count, arguments.data());
  // Kokkos takes out the flags that it knows, and only warns of the others.
  if (count > 1 && !was_running) {
    Kokkos::finalize();
    throw InputError("Kokkos has no flag '" + std::string(arguments[1]) + "'");
  }

  describe_running_kokkos(environment);
}

double least_timeout() { return DeviceBackend::least_timeout; }

// A GPU's longest round lasts about 100 launches of the fixed kernel. This makes the default
// timeout last 1,000 of them, and so keeps the wait for a real hang short.
double measure_slowdown() {
  const double slowdown = slowdown_of<Kokkos::DefaultExecutionSpace>();
  return DeviceBackend::is_gpu ? std::max(slowdown / 10, 1.0) : slowdown;
}

void stop_kokkos() {
  if (!Kokkos::is_finalized()) Kokkos::finalize();
}

}  // namespace atomicheck::detail
