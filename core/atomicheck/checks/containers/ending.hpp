// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>

namespace atomicheck::detail::containers {

enum class Ending : std::uint8_t { returns, aborts, spins, crashes };

std::ostream& operator<<(std::ostream& stream, Ending ending);

// Makes a call that may end its process, in a forked child. It spins if it computes for `seconds`.
// The child has no other threads and no device, so the call must not launch a kernel.
Ending ending_of(const std::function<void()>& call, double seconds = 3);

}  // namespace atomicheck::detail::containers
