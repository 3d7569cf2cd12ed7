// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Tells a lack of memory or threads, which says nothing about atomics, from a crash.

#include <exception>
#include <optional>
#include <stdexcept>
#include <string>

namespace atomicheck::detail {

// This machine cannot run the checks, or no more of them. The run has no verdict.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What ran out, and what to do about it, if that is why this has just been thrown.
std::optional<std::string> shortage_behind(const std::exception& error);

// OpenMP's runtimes end the process when they cannot start a thread. While this lives, a process
// that exits or aborts for lack of threads or memory says so, and exits with exit_nothing_ran.
class ShortageWatch {
 public:
  ShortageWatch();
  ShortageWatch(const ShortageWatch&) = delete;
  ShortageWatch& operator=(const ShortageWatch&) = delete;
  ~ShortageWatch();
};

}  // namespace atomicheck::detail
