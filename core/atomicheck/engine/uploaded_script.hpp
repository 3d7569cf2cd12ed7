// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <vector>

#include "atomicheck/engine/launch_arguments.hpp"
#include "atomicheck/engine/script.hpp"
#include "atomicheck/engine/target.hpp"
#include "atomicheck/engine/tripwire.hpp"

namespace atomicheck::detail {

// Keeps a script in a space's memory, to launch and judge it there again and again. Only one
// per space may be in use at a time.
class UploadedScript {
 public:
  struct Run {
    std::uint64_t violations = 0;
    bool threads_met = false;
    int multiprocessors = 0;  // at least so many ran its threads
  };

  // On a tripwire, every access to a cell takes microseconds, and so does every gap between two.
  UploadedScript(const Target& target, const Script& script, const Tripwire* tripwire = nullptr);

  // Whether later launches of a small range give each warp a block of its own. The distance between
  // those blocks differs from one `placement` to the next.
  void spread_warps(bool spread, int placement);
  Run run(NegativeControl control, std::uint64_t nonce);
  Recording last_recording() const;

 private:
  const Target& target_;
  const Script& script_;
  const Tripwire* tripwire_;
  LaunchArguments arguments_;
  OracleArguments oracle_;
  std::vector<Tally> tallies_;
  std::uint64_t first_digests_ = 0;
};

}  // namespace atomicheck::detail
