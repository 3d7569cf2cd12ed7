// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <map>
#include <string>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/output/summary.hpp"
#include "atomicheck/results/report.hpp"
#include "atomicheck/runner/options.hpp"

namespace atomicheck::detail {

// Prints the first failures as they come and a line for each family; on a terminal also the current
// check. One rank of several prints only failures and its verdict, each in one piece.
class Progress {
 public:
  explicit Progress(const Options& options);

  void begin(const Environment& environment);
  void starting(const Check& check, int planned);
  void count(const Entry& entry);  // for the line of its family
  void show(const Entry& entry, const Environment& environment);
  // Ends the family. An empty line is left out.
  void announce(const std::string& line);
  void end();
  void conclude(const Report& report);

 private:
  bool has_waited() const;
  Replay replay_of(const Environment& environment) const;
  void print_failure(const std::string& text);
  void print(const std::string& text);

  const Options& options_;
  std::string prefix_;
  bool on_terminal_;
  int lines_ = 0;
  int failure_lines_ = 0;
  int done_ = 0;
  Clock::time_point last_shown_;
  std::string family_;
  std::map<Outcome, int> counts_;
  double seconds_ = 0;
  double seconds_apart_ = 0;
  bool has_told_of_waiting_ = false;
};

}  // namespace atomicheck::detail
