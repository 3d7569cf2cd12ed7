// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Notices a loop that waits for another actor, and lets that one run.

#include <cstddef>

#include "race/memory/record.hpp"

namespace atomicheck::race {

// For a read that a loop may repeat until the cell changes.
void note_poll(Address address, std::size_t size, SiteId site);

}  // namespace atomicheck::race
