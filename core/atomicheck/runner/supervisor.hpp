// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/runner/child.hpp"
#include "atomicheck/runner/options.hpp"

namespace atomicheck::detail {

// Runs checks in a worker process, and starts a new one after a hang or a crash. This process never
// initialises Kokkos, so nothing forks after that, and a lost GPU context costs only one check.
class Supervisor {
 public:
  struct Request {
    std::size_t index = 0;                  // in the catalog
    std::uint64_t excluded_operations = 0;  // as in Effort
    bool is_retry = false;
  };

  Supervisor(const Catalog& catalog, const Options& options, Environment& environment)
      : catalog_(catalog), options_(options), environment_(environment) {}
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  // Completes the environment. Throws a MachineError, or an InputError for a flag that Kokkos
  // refuses.
  void start();
  // Nothing if the run was interrupted. Throws a MachineError.
  std::optional<Result> run(Request request);

 private:
  Result perform(Request request, const std::function<void()>* on_progress = nullptr) const;
  Result run_here(Request request) const;
  std::optional<Result> run_in_worker(Request request);
  void serve(Channel& channel) const;

  const Catalog& catalog_;
  const Options& options_;
  Environment& environment_;
  std::unique_ptr<Child> worker_;
  bool started_here_ = false;
};

}  // namespace atomicheck::detail
