// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// From the names on the command line to files. Both throw an InputError that names the cause.

#include <span>
#include <string>
#include <vector>

#include "atomicheck/reader/run.hpp"

namespace atomicheck::detail::gate {

// A folder stands for the *.json files in and below it, other than hidden ones and those of
// `not_from_folders`. A file that is named twice comes once.
std::vector<std::string> files_named(const std::vector<std::string>& names,
                                     const std::vector<std::string>& not_from_folders = {});

// The shell turns "--baseline old/*.json new.json" into one baseline and several results, among
// which an old, good run would hide what the new one lost.
void refuse_baselines_taken_as_results(std::span<const char* const> words, const Runs& runs);

}  // namespace atomicheck::detail::gate
