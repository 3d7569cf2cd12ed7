// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/worker.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <sstream>

#include "atomicheck/output/json.hpp"
#include "atomicheck/results/report.hpp"
#include "atomicheck/runner/interrupt.hpp"
#include "atomicheck/runner/shortage.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

// The cause comes first; a backtrace follows it.
std::string first_lines(const std::string& errors) {
  std::istringstream lines(errors);
  std::string text;
  int left = 4;
  for (std::string line; left > 0 && std::getline(lines, line) && !line.starts_with("Backtrace");) {
    if (line.empty()) continue;
    text += '\n' + line.substr(0, 300);
    --left;
  }
  return text;
}

// Its first line is the environment.
std::unique_ptr<Child> fork_worker(const Runtime& runtime, const std::vector<std::string>& flags,
                                   Environment environment,
                                   const std::function<void(Channel&)>& serve) {
  return std::make_unique<Child>([&](Channel& channel) {
    runtime.start(flags, environment);
    channel.send(text_of(environment));
    serve(channel);
    runtime.stop();
  });
}

void serve_nothing(Channel& /*channel*/) {}

}  // namespace

std::string describe_crash(Child& worker) {
  const Ending ending = worker.end();
  const std::string words = first_lines(worker.take_errors());
  if (ending.code == exit_nothing_ran) throw MachineError("the worker hit a limit:" + words);
  if (ending.signal == SIGKILL || ending.signal == SIGXCPU) {
    throw MachineError(
        "the worker was killed from outside, as happens at a limit on memory or CPU time");
  }
  return (ending.signal != 0 ? std::string(strsignal(ending.signal))
                             : "exit code " + std::to_string(ending.code)) +
         words;
}

std::unique_ptr<Child> start_worker(const Runtime& runtime, const std::vector<std::string>& flags,
                                    Environment& environment, Seconds timeout,
                                    const std::function<void(Channel&)>& serve) {
  std::unique_ptr<Child> worker = fork_worker(runtime, flags, environment, serve);
  const std::optional<std::string> greeting = worker->channel().receive(timeout);
  if (interruption() != 0) return nullptr;
  if (greeting) {
    std::fputs(worker->take_errors().c_str(), stderr);
    Json::parse(*greeting).get_to(environment);
    return worker;
  }
  const bool has_ended = worker->channel().is_closed();
  if (has_ended && worker->end().code == exit_usage) {
    throw InputError("Kokkos refuses a flag:" + first_lines(worker->take_errors()));
  }
  const std::string cause = has_ended ? describe_crash(*worker) : "it does not answer";
  // Kokkos aborts on a bad value as it does without a GPU. Starting with no flags tells them apart.
  if (has_ended && !flags.empty() &&
      fork_worker(runtime, {}, environment, serve_nothing)->channel().receive(timeout)) {
    throw InputError("Kokkos refuses a flag: " + cause);
  }
  throw MachineError("Kokkos, built for " + environment.kokkos_devices +
                     ", cannot start on this machine: " + cause);
}

void stop_worker(Child& worker) {
  worker.channel().finish();
  while (worker.channel().receive(startup_time)) {
  }
  std::fputs(worker.take_errors().c_str(), stderr);
}

void require_kokkos_starts(const Runtime& runtime, const std::vector<std::string>& flags) {
  Environment environment = runtime.describe();
  const auto worker = start_worker(runtime, flags, environment, startup_time, serve_nothing);
  if (worker) stop_worker(*worker);
}

bool print_kokkos_help(const Runtime& runtime, const std::vector<std::string>& flags) {
  const auto asks = [](const std::string& flag) {
    return flag == "--kokkos-help" || flag == "--kokkos-tools-help";
  };
  if (std::none_of(flags.begin(), flags.end(), asks)) return false;
  stop_worker(*fork_worker(runtime, flags, {}, serve_nothing));
  return true;
}

}  // namespace atomicheck::detail
