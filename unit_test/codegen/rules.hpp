#pragma once

#include "assembly.hpp"
#include "result/result.hpp"

namespace atomicheck::detail::codegen {

// A failure, or else the observation "native", "cas-loop" or "lock".
Result judge(const Probe& probe, const Function& function);

}  // namespace atomicheck::detail::codegen
