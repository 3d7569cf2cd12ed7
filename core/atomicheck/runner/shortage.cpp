// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/shortage.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <system_error>

#include "atomicheck/cli/program.hpp"

namespace atomicheck::detail {
namespace {

constexpr const char* no_threads =
    "cannot start a thread or a process: raise the limit on processes or on memory (ulimit -u, "
    "ulimit -v, or the job's)";

std::atomic<bool> is_watching = false;

bool can_start_thread() {
  pthread_t thread{};
  const auto nothing = [](void* /*unused*/) -> void* { return nullptr; };
  return pthread_create(&thread, nullptr, nothing, nullptr) == 0 && pthread_detach(thread) == 0;
}

void exit_if_short() {
  if (!is_watching) return;
  const char* cause = errno == ENOMEM ? out_of_memory : can_start_thread() ? nullptr : no_threads;
  if (cause == nullptr) return;
  std::fprintf(stderr, "%s\n", cause);
  _exit(exit_nothing_ran);
}

// Kokkos 4.4 to 4.7 and the vendors' runtimes have no type of exception for this, only words.
bool is_out_of_device_memory(std::string_view message) {
  return message.find("memory space failed to allocate") != std::string_view::npos ||
         message.find("out of memory") != std::string_view::npos;
}

}  // namespace

std::optional<std::string> shortage_behind(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return out_of_memory;
  if (const auto* refusal = dynamic_cast<const std::system_error*>(&error)) {
    if (refusal->code() == std::errc::resource_unavailable_try_again) return no_threads;
    if (refusal->code() == std::errc::not_enough_memory) return out_of_memory;
  }
  if (is_out_of_device_memory(error.what()))
    return std::string(out_of_memory) + ": " + error.what();
  return std::nullopt;
}

ShortageWatch::ShortageWatch() {
  is_watching = true;
  std::atexit(exit_if_short);
  struct sigaction action {};
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  // Not safe in any handler, but abort() calls this one, and the process is lost either way.
  action.sa_handler = [](int signal) {
    exit_if_short();
    std::raise(signal);
  };
  sigaction(SIGABRT, &action, nullptr);
}

ShortageWatch::~ShortageWatch() { is_watching = false; }

}  // namespace atomicheck::detail
