// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the report says of each kind of finding.

#include <array>
#include <string>

#include "race/rules/findings.hpp"

namespace atomicheck::race {

// One party of a finding, with all that its line does to such cells.
struct Side {
  std::string line;  // without its folder; empty if the finding has one party
  Party party;
  bool reads = false;
  bool writes = false;
  std::string atomic;  // the call, if it makes one
};

struct Wording {
  std::string rule;
  std::string title;
  std::string sentence;
  std::string fix;
  // What each side does, and who. Empty for the usual words.
  std::array<std::string, 2> actions = {};
  std::array<std::string, 2> actors = {};
};

// `a` is the earlier side.
Wording wording_of(const Observation& example, const Side& a, const Side& b);

// Such as "reads and writes".
std::string action_of(const Side& side);
// Such as "iteration 17".
std::string text_of(const ActorName& actor);

}  // namespace atomicheck::race
