// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/policy.hpp"

#include <algorithm>
#include <cmath>

#include "atomicheck/config/toml_fields.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::gate {
namespace {

constexpr int policy_format = 1;

Waiver read_waiver(const Fields& fields) {
  fields.allow_only({"checks", "reason", "expires"});
  return {Pattern(fields.text("checks"), fields.place("checks")), fields.text("reason"),
          fields.date("expires")};
}

double read_factor(const Fields& fields, const std::string& key, double otherwise) {
  const double factor = fields.number(key, otherwise);
  if (!std::isfinite(factor) || factor <= 1)
    fields.refuse(key, "'" + key + "' is a factor, and must be above 1");
  return factor;
}

}  // namespace

int rank_of_tier(const std::string& tier) {
  return tier == "soak" ? 3 : tier == "release" ? 2 : tier == "smoke" ? 1 : 0;
}

Policy read_policy(const std::string& path) {
  const Fields fields = Fields::read(path, policy_format);
  // More likely a file that lost its requirements than a wish for none.
  if (fields.empty()) throw InputError(path + ": it is empty; for the defaults, write format = 1");
  fields.allow_only({"format", "require_spaces", "require_lanes", "require_tier",
                     "allow_inconclusive", "allow_emulated", "allow_uncompared_baseline",
                     "block_slow_paths", "block_known_defects", "least_slowdown",
                     "least_paired_slowdown", "machine_slowdown", "waiver"});
  Policy policy;
  policy.spaces = fields.optional_texts("require_spaces");
  policy.build_lanes = fields.optional_texts("require_lanes");
  if (fields.has("require_tier")) {
    policy.tier = fields.text("require_tier");
    if (rank_of_tier(policy.tier) == 0)
      fields.refuse("require_tier", "the tiers are smoke, release and soak");
  }
  policy.allow_inconclusive = fields.flag("allow_inconclusive");
  policy.allow_emulated = fields.flag("allow_emulated");
  if (fields.has("block_slow_paths")) policy.block_slow_paths = fields.flag("block_slow_paths");
  policy.allow_uncompared_baseline = fields.flag("allow_uncompared_baseline");
  if (fields.has_flag("block_known_defects")) {
    policy.block_all_known_defects = fields.flag("block_known_defects");
  } else {
    policy.blocking_defects = fields.optional_texts("block_known_defects");
  }
  policy.least_slowdown = read_factor(fields, "least_slowdown", policy.least_slowdown);
  if (fields.has("least_paired_slowdown"))
    policy.least_paired_slowdown = read_factor(fields, "least_paired_slowdown", 0);
  if (fields.has("machine_slowdown"))
    policy.machine_slowdown = read_factor(fields, "machine_slowdown", 0);
  if (fields.has("waiver")) {
    for (const Fields& waiver : fields.tables("waiver", "[[waiver]]"))
      policy.waivers.push_back(read_waiver(waiver));
  }
  return policy;
}

}  // namespace atomicheck::detail::gate
