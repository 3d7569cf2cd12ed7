// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "atomicheck/output/json.hpp"
#include "atomicheck/runner/interrupt.hpp"
#include "atomicheck/runner/shortage.hpp"
#include "atomicheck/runner/worker.hpp"

namespace atomicheck::detail {

Supervisor::~Supervisor() {
  if (started_here_) options_.runtime.stop();
  if (worker_) stop_worker(*worker_);
}

Result Supervisor::perform(Request request) const {
  Effort effort = options_.effort();
  effort.broken_rivals = request.broken_rivals;
  return catalog_[request.index].perform(effort, options_.seed);
}

void Supervisor::serve(Channel& channel) const {
  while (const auto line = channel.receive()) {
    Request request;
    std::istringstream(*line) >> request.index >> request.broken_rivals;
    channel.send(text_of(perform(request)));
  }
}

void Supervisor::start() {
  if (worker_ || started_here_) return;
  if (options_.in_process) {
    options_.runtime.start(options_.kokkos_flags, environment_);
    started_here_ = true;
    return;
  }
  worker_ = start_worker(options_.runtime, options_.kokkos_flags, environment_,
                         std::max(Seconds(options_.timeout), startup_time),
                         [this](Channel& channel) { serve(channel); });
}

std::optional<Result> Supervisor::run(Request request) {
  start();
  if (interruption() != 0) return std::nullopt;
  if (started_here_) return run_here(request);
  std::optional<Result> result = run_in_worker(request);
  // A race that was suspended has spent its time without running.
  if (result && result->outcome == Outcome::inconclusive && worker_->channel().was_suspended()) {
    return run_in_worker(request);
  }
  return result;
}

Result Supervisor::run_here(Request request) const {
  try {
    return perform(request);
  } catch (const std::exception& error) {
    if (const auto shortage = shortage_behind(error)) throw MachineError(*shortage);
    return failure("crash", std::string("crashed: ") + error.what());
  }
}

std::optional<Result> Supervisor::run_in_worker(Request request) {
  const double timeout = options_.timeout * catalog_[request.index].timeout_share;
  worker_->channel().send(fmt::format("{} {}", request.index, request.broken_rivals));
  if (const auto reply = worker_->channel().receive(Seconds(timeout))) {
    std::fputs(worker_->take_errors().c_str(), stderr);
    return Json::parse(*reply).get<Result>();
  }
  const std::unique_ptr<Child> lost = std::move(worker_);
  if (interruption() != 0) return std::nullopt;
  if (lost->channel().is_closed()) return failure("crash", "crashed: " + describe_crash(*lost));
  if (lost->is_stopped()) throw MachineError("a signal stopped the worker, and none continued it");
  return failure("hang", fmt::format("hung: no result after {} s", timeout));
}

}  // namespace atomicheck::detail
