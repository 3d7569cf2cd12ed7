// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/isa/listing.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail::codegen {

// Empty if the rules know that GPU architecture.
std::string why_no_rules_for(const std::string& architecture);

// A failure, or else the observation "native", "cas-loop" or "lock".
Result judge(const Probe& probe, const DeviceFunction& function);

// The same for a probe in scratch memory. It must use an instruction for shared memory, and
// `call_sites`, the kernel that checks such calls at run time, must have one like it.
Result judge_in_scratch(const Probe& probe, const DeviceFunction& function,
                        const DeviceFunction& call_sites);

// The same for a host, where a call may also be left to "libatomic".
Result judge(const Probe& probe, const Listing& listing, Isa isa);

// Whether the instruction does the probe's operation on its type, or is a compare-exchange of it.
bool performs(const Instruction& atomic, const Probe& probe);

}  // namespace atomicheck::detail::codegen
