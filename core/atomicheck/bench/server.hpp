// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// One build's benchmark program, in a process that times a repetition whenever it is asked to.

#include <map>
#include <string>
#include <vector>

#include "atomicheck/bench/timer.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/runner/child.hpp"

namespace atomicheck::detail::bench {

// Answers on standard input's socket until that is closed.
int serve(const Rows& rows, Seconds budget, const Environment& environment);

class Server {
 public:
  struct ServedRow {
    std::string peer;
    int item_bytes = 0;
  };

  // Throws an InputError if the command does not serve.
  Server(const std::string& program, std::vector<std::string> command);

  const Environment& environment() const { return environment_; }
  const std::map<std::string, ServedRow>& rows() const { return rows_; }

  // With 0 items, at the size that the row finds for itself. Throws if the process has ended.
  Repetition repeat(const std::string& row, std::int64_t items);

 private:
  std::string program_;
  Child child_;
  Environment environment_;
  std::map<std::string, ServedRow> rows_;
};

}  // namespace atomicheck::detail::bench
