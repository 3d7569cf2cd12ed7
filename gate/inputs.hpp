// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// From the names on the command line to files. Both throw an InputError that names the cause.

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::gate {

// A folder stands for the *.json files in and below it, other than hidden ones and those of
// `not_from_folders`. A file that is named twice comes once.
Names files_named(const Names& names, const Names& not_from_folders = {});

// The shell turns "--baseline old/*.json new.json" into one baseline and several results, among
// which an old, good run would hide what the new one lost. All files of one pattern start alike,
// so this refuses a result that follows a baseline and starts more like it than like another
// result.
void refuse_baselines_taken_as_results(const Names& words, const Names& results);

}  // namespace atomicheck::detail::gate
