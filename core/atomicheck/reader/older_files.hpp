// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What files of versions 0.1 and 0.2 do not say, and must be read from their ids and messages.

#include <string>
#include <string_view>

#include "atomicheck/reader/run.hpp"

namespace atomicheck::detail {

CheckSpec spec_from_id(std::string_view id);

Mechanism mechanism_from_message(const CheckSpec& spec, Outcome outcome, std::string_view message);

// The id that those versions gave a check of this run, and that stored baselines and waivers have.
// They kept only ASCII letters and digits of a user's name, and only scans kept its scope.
std::string former_id(const Run& run, const std::string& id);

// On a GPU, min and max on some types are a loop whose rate grows with the launch. Version 0.1.0
// let the size of those launches vary from run to run, so their rates compare with no others.
bool size_varied(const Environment& environment, const RowName& row);

}  // namespace atomicheck::detail
