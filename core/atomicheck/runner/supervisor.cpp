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
namespace {

constexpr Seconds between_progress_reports{0.1};

}  // namespace

Supervisor::~Supervisor() {
  if (started_here_) options_.runtime.stop();
  if (worker_) stop_worker(*worker_);
}

Result Supervisor::perform(Request request, const std::function<void()>* on_progress) const {
  Effort effort = options_.effort();
  effort.on_progress = on_progress;
  effort.excluded_operations = request.excluded_operations;
  effort.is_retry = request.is_retry;
  return catalog_[request.index].perform(effort, options_.seed);
}

// Before its result, a check sends numbers. Each says that it is making progress, and by which
// factor the timeout grows on this device.
void Supervisor::serve(Channel& channel) const {
  const double slowdown = options_.is_timeout_given ? 1 : options_.runtime.measure_slowdown();
  Clock::time_point last_report;
  const std::function<void()> report_progress = [&] {
    if (Clock::now() - last_report < between_progress_reports) return;
    channel.send(Json(slowdown).dump());
    last_report = Clock::now();
  };
  while (const auto line = channel.receive()) {
    Request request;
    std::istringstream(*line) >> request.index >> request.excluded_operations >> request.is_retry;
    last_report = slowdown > 1 ? Clock::time_point() : Clock::now();
    report_progress();
    channel.send(text_of(perform(request, &report_progress)));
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
  return started_here_ ? run_here(request) : run_in_worker(request);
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
  const double least_timeout = options_.timeout * catalog_[request.index].timeout_share;
  double timeout = least_timeout;
  worker_->channel().send(
      fmt::format("{} {} {:d}", request.index, request.excluded_operations, request.is_retry));
  while (const auto line = worker_->channel().receive(Seconds(timeout))) {
    const Json reply = Json::parse(*line);
    if (!reply.is_number()) {
      std::fputs(worker_->take_errors().c_str(), stderr);
      return reply.get<Result>();
    }
    timeout = least_timeout * reply.get<double>();
  }
  const std::unique_ptr<Child> lost = std::move(worker_);
  if (interruption() != 0) return std::nullopt;
  if (lost->channel().is_closed()) return failure("crash", "crashed: " + describe_crash(*lost));
  if (lost->is_stopped()) throw MachineError("a signal stopped the worker, and none continued it");
  return failure("hang", fmt::format("hung: no progress for {:.4g} s", timeout));
}

}  // namespace atomicheck::detail
