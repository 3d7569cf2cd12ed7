// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// On a GPU each lane has its own copy of a thread's local variables. So what one iteration of a
// vector range writes to one, neither the next iteration nor the code after the range may read.

#include <cstddef>

#include "race/memory/record.hpp"

namespace atomicheck::race {

void begin_lane_loop();
void end_lane_loop();

void note_local_write(Address address, std::size_t size, Address code);
void check_local_read(Address address, std::size_t size, Address code);

void forget_lane_locals(int thread);
void forget_all_lane_locals();

}  // namespace atomicheck::race
