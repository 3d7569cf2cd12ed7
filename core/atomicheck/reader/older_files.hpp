// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What files of versions 0.1 and 0.2 do not say, and must be read from what they hold.

#include <optional>
#include <string>
#include <string_view>

#include "atomicheck/reader/run.hpp"

namespace atomicheck::detail {

CheckSpec spec_from_id(std::string_view id);

Mechanism mechanism_from_message(const Entry& entry);

// Of the parts of one run, such as its shards. Nothing if neither their files nor their checks
// tell.
std::optional<Suite> suite_of(const Group& runs);

bool may_have_own_defect_list(const Run& run);

// Whether the check of all atomics of a scanned kernel says how many have each mechanism.
bool counts_mechanisms(const Result& result);

// The id that those versions gave a check of this run, and that stored baselines and waivers have.
// They kept only ASCII letters and digits of a user's name, and only scans kept its scope.
std::string former_id(const Run& run, const std::string& id);

// On a GPU, min and max on some types are a loop whose rate grows with the launch. Version 0.1.0
// let the size of those launches vary from run to run, so their rates compare with no others.
bool size_varied(const Environment& environment, const RowName& row);

}  // namespace atomicheck::detail
