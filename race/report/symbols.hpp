// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The source lines of sites, from the program's debug information.

#include <string>
#include <vector>

#include "atomicheck/support/source_lines.hpp"
#include "race/memory/sites.hpp"

namespace atomicheck::race {

// Looks them up together, which takes little longer than one does.
void look_up(const std::vector<SiteId>& sites);

// From the innermost, with those that were inlined, and without the checker's own.
std::vector<detail::SourceLine> frames_of(SiteId id);

// The innermost line that is the application's own, as "/path/force.cpp:212". Empty if none is.
std::string users_line(SiteId id);

// Such as "app+0x1f20", for a site that has no line.
std::string address_text(SiteId id);

// Those that start at the text, which is part of a function's name, up to their closing bracket.
std::vector<std::string> template_arguments(std::string_view text);

}  // namespace atomicheck::race
