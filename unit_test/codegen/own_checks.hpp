// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string_view>

#include "atomicheck/engine/check.hpp"

namespace atomicheck::detail::codegen {

// What this build's compiler made of the probes. Empty where the build could not ask it.
extern const std::string_view own_assembly;

// The family `codegen` for the processor that this program is built for.
void add_own_checks(Catalog& catalog);

}  // namespace atomicheck::detail::codegen
