#pragma once

#include <cstdint>
#include <vector>

#include "launch.hpp"
#include "script.hpp"
#include "target.hpp"
#include "tripwire.hpp"

namespace atomicheck::detail {

// Keeps a script in a space's memory, to launch and judge it there again and again. Only one stage
// per space may be in use at a time.
class Stage {
 public:
  struct Run {
    std::uint64_t violations = 0;
    bool threads_met = false;
  };

  // On a tripwire, every access to a cell takes microseconds, and so does every gap between two.
  Stage(const Target& target, const Script& script, const Tripwire* tripwire = nullptr);

  Run run(Twin twin, std::uint64_t nonce);
  Recording last_recording() const;

 private:
  const Target& target_;
  const Script& script_;
  const Tripwire* tripwire_;
  Performance performance_;
  Judgement judgement_;
  std::vector<Tally> tallies_;
  std::uint64_t first_digests_ = 0;
};

// A judgement of the script's claims that reads the given copies of what a launch wrote.
Judgement judgement_of(const Script& script, const std::byte* returned, const std::byte* cells);

}  // namespace atomicheck::detail
