// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/target.hpp"

#include <algorithm>

namespace atomicheck::detail {
namespace {

constexpr int warps_in_one_team = 4;

void substitute(std::string& text, std::string_view marker, const std::string& replacement) {
  const std::size_t position = text.find(marker);
  if (position != std::string::npos) text.replace(position, marker.size(), replacement);
}

}  // namespace

Target::Target() = default;
Target::Target(const Target&) = default;
Target& Target::operator=(const Target&) = default;
Target::~Target() = default;

SharedTarget share(const Target& target) { return std::make_shared<const Target>(target); }

Target Target::launched_by(Launcher other) const {
  Target target = *this;
  target.launcher = other;
  return target;
}

Target Target::in_one_team() const {
  Target target = *this;
  target.conditions.teams.size = target.conditions.thread_limit =
      space->is_device() ? warps_in_one_team * space->warp_size() : threads();
  return target;
}

int Target::threads() const { return std::min(conditions.thread_limit, space->usable_threads()); }

std::string Target::spell(const Invocation& invocation) const {
  // Races re-arm cells by exchange even where the subject has no spelling of its own for that.
  const ApiCall* own = subject.find(invocation.call);
  std::string text = (own != nullptr ? *own : function_call(invocation.call, "atomic_")).spelling;
  substitute(text, "$1", type.text(invocation.operand));
  substitute(text, "$2", type.text(invocation.expected));
  return text;
}

Check Target::check(std::string family, const ApiCall& api_call, const std::string& suffix) const {
  const CheckSpec spec{space->name(),           std::move(family), subject.name,
                       api_call.name,           type.name,         variant,
                       Topic::of(api_call.call)};
  Check check{spec.with_variant(suffix)};
  check.column = column_of(api_call.call);
  check.skip_reason = skip_reason.empty() ? api_call.skip_reason : skip_reason;
  return check;
}

}  // namespace atomicheck::detail
