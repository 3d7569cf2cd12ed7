// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What becomes of two accesses that nothing orders.

#include "race/rules/findings.hpp"

namespace atomicheck::race {

struct Access {
  Address address;
  std::size_t size;
  SiteId site;
  AccessKind kind;
};

// The last atomic of the running actor that saw another actor's.
struct Handover {
  Step actor = 0;
  Link link = Link::none;
};
inline Handover handover;

void report_pair(const Access& access, Record other, AccessKind other_kind, Rule rule);

// For a store that is a race only if it changes the cell. Without `other`, a change is only noted.
void judge_store_later(const Access& access, Address cell, std::size_t cell_size, Record other,
                       AccessKind other_kind);

}  // namespace atomicheck::race
