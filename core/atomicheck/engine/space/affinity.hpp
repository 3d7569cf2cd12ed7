// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

namespace atomicheck::detail {

// Under OMP_PROC_BIND, OpenMP binds the main thread to one place, and a new thread inherits that.
// This lets the calling thread run on all of OpenMP's places. Without binding it does nothing.
void unbind_this_thread();

}  // namespace atomicheck::detail
