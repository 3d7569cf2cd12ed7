#pragma once

#include <string>

#include "../script.hpp"
#include "../target.hpp"

namespace atomicheck::detail {

// Names the calls and values behind a launch that its oracle refused.
std::string explain(const Target& target, const Script& script, const Recording& recording);

}  // namespace atomicheck::detail
