// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The known defect of a space without locks, for reports that have no list of defects.

#include <string>

namespace atomicheck::detail::missing_locks {

inline constexpr const char* id = "sycl-locks-do-nothing";
inline constexpr const char* advice =
    "this Kokkos has no locks on its device, so atomics lose updates on every type that is not of "
    "4 or 8 bytes. Build Kokkos with a Kokkos_ARCH_INTEL option, or update the members one by one.";

inline std::string note() { return std::string("known defect ") + id + ": " + advice; }

}  // namespace atomicheck::detail::missing_locks
