// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// On a host, a kernel can write any memory. Before it runs in this process, it runs in a child,
// which compares all of its memory before and after.

#include <cstddef>
#include <string>

#include "atomicheck/user/kernel/findings.hpp"

namespace atomicheck::detail {

// Empty if the kernel ends, and changes only the originals and their image at `copy`.
std::string why_unsafe_to_run(const KernelCheck& check, std::byte* copy);

}  // namespace atomicheck::detail
