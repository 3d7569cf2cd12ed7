// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The atomics of scanned programs against those of the baseline, kernel by kernel.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "atomicheck/reader/older_files.hpp"
#include "atomicheck/support/text.hpp"
#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

constexpr const char* all_atomics = "all/all";
constexpr const char* unnamed = "functions without a name";

struct ScannedAtomic {
  Mechanism cost = Mechanism::none;
  std::string id;
  const Run* run = nullptr;
};

struct ScannedKernel {
  std::map<std::string, ScannedAtomic> atomics;  // by operation and width
  std::map<Mechanism, long> counts{
      {Mechanism::native, 0}, {Mechanism::cas_loop, 0}, {Mechanism::lock, 0}};
  bool has_counts = true;

  long loops_if(bool count) const { return count ? counts.at(Mechanism::cas_loop) : 0; }
  long as_slow_as(Mechanism cost) const {
    return counts.at(Mechanism::lock) + loops_if(cost < Mechanism::lock);
  }
  long faster_than(Mechanism cost) const {
    return counts.at(Mechanism::native) + loops_if(cost == Mechanism::lock);
  }
  std::string counts_text() const {
    return fmt::format("{} native, {} cas-loop, {} lock", counts.at(Mechanism::native),
                       counts.at(Mechanism::cas_loop), counts.at(Mechanism::lock));
  }
};

// All that the scans of one platform found for one target.
struct ScannedCode {
  std::map<std::string, ScannedKernel> kernels;  // by name, which outlasts a change of ids
  bool is_stripped = false;
  const Run* run = nullptr;
};

using Scans = std::map<std::pair<std::string, std::string>, ScannedCode>;

Scans scans_in(const std::vector<Run>& runs) {
  Scans scans;
  for (const Run& run : runs) {
    if (run.suite != Suite::scan) continue;
    for (const StoredEntry* check : run.checks) {
      const CheckSpec& spec = check->spec;
      const Result& result = check->result;
      if (spec.variant.empty()) continue;
      const std::string name = fact(result, "kernel");
      ScannedCode& code = scans[{run.platform(), spec.variant}];
      code.run = &run;
      code.is_stripped |= fact(result, "symbols") == "stripped" || name == unnamed;
      if (!is_scanned_atomic(run, *check)) continue;

      ScannedKernel& kernel = code.kernels[name.empty() ? spec.subject : name];
      const std::string kind = spec.call + '/' + spec.type;
      if (ScannedAtomic& atomic = kernel.atomics[kind]; result.mechanism >= atomic.cost)
        atomic = {result.mechanism, check->id, &run};
      if (kind != all_atomics) continue;
      kernel.has_counts &= counts_mechanisms(result);
      for (auto& [mechanism, count] : kernel.counts)
        count += std::strtoul(fact(result, name_of(mechanism)).c_str(), nullptr, 10) & 0xffffffff;
    }
  }
  return scans;
}

// Returns whether one has fallen or is new.
bool compare_atomics(const std::string& name, const ScannedKernel& before, const ScannedKernel& now,
                     Findings& findings) {
  bool is_worse = false;
  for (const auto& [kind, atomic] : now.atomics) {
    const auto known = before.atomics.find(kind);
    if (known == before.atomics.end()) {
      if (kind == all_atomics) continue;
      findings.note(Kind::new_atomic, atomic.id,
                    fmt::format("{} in {}, which had {} in the baseline", name_of(atomic.cost),
                                name, before.atomics.empty() ? "no atomic" : "none such"),
                    atomic.run);
      is_worse = true;
    } else if (known->second.cost != atomic.cost) {
      const std::string text =
          fmt::format("was: {}\nnow: {}", name_of(known->second.cost), name_of(atomic.cost));
      is_worse |= atomic.cost > known->second.cost;
      atomic.cost > known->second.cost
          ? findings.block_unless_waived(Kind::slow_path, atomic.id, text, atomic.run)
          : findings.note(Kind::changed_behaviour, atomic.id, text, atomic.run);
    }
  }
  return is_worse;
}

// An atomic can fall behind one that was as slow already, and only their numbers show that. Among
// functions without a name, any further slow one may be such a fall.
void compare_kernel(const std::string& name, const ScannedKernel& before, const ScannedKernel& now,
                    Findings& findings) {
  const bool is_reported = compare_atomics(name, before, now, findings);
  const auto all = now.atomics.find(all_atomics);
  if (all == now.atomics.end() || !before.has_counts || !now.has_counts) return;
  bool has_more = false;
  bool has_fallen = false;
  for (const Mechanism cost : {Mechanism::cas_loop, Mechanism::lock}) {
    if (now.as_slow_as(cost) <= before.as_slow_as(cost)) continue;
    has_more = true;
    has_fallen |= name == unnamed || now.faster_than(cost) < before.faster_than(cost);
  }
  const ScannedAtomic& worst = all->second;
  const std::string text = fmt::format("was: {}\nnow: {}", before.counts_text(), now.counts_text());
  if (has_fallen) {
    findings.block_unless_waived(Kind::slow_path, worst.id, text, worst.run);
  } else if (has_more && !is_reported) {
    findings.note(Kind::new_atomic, worst.id, text, worst.run);
  }
}

void compare_code(const std::string& target, const ScannedCode& before, const ScannedCode& now,
                  const Policy& policy, Findings& findings) {
  const std::string subject = "the atomics of " + std::string(unnamed) + " for " + target;
  if (before.kernels.contains(unnamed) || now.kernels.contains(unnamed)) {
    if (before.is_stripped != now.is_stripped) {
      const std::string why = fmt::format(
          "only the {} is of a stripped file, so its kernels are not comparable with the other's; "
          "scan both before they are stripped",
          now.is_stripped ? "new scan" : "baseline");
      findings.add(!policy.allow_uncompared_baseline, Kind::not_compared, subject, why, now.run);
    } else {
      findings.note(Kind::not_compared, subject,
                    "they are not comparable one by one, so a fall among them may not show; scan "
                    "the files before they are stripped",
                    now.run);
    }
  }
  const ScannedKernel none;
  for (const auto& [name, kernel] : now.kernels) {
    const auto known = before.kernels.find(name);
    const bool is_known = known != before.kernels.end();
    if (is_known || before.is_stripped == now.is_stripped || !before.kernels.contains(unnamed))
      compare_kernel(name, is_known ? known->second : none, kernel, findings);
  }
  Names gone;
  for (const auto& [name, kernel] : before.kernels) {
    if (!now.kernels.contains(name)) gone.push_back(name);
  }
  if (gone.empty()) return;
  findings.note(Kind::changed_behaviour, counted(gone.size(), "kernel") + " for " + target,
                "had atomics in the baseline, and none now: " + listed(gone, 5), now.run);
}

}  // namespace

bool is_scanned_atomic(const Run& run, const Entry& check) {
  return run.suite == Suite::scan && check.result.mechanism != Mechanism::none;
}

void compare_scans(const Runs& runs, const Policy& policy, Findings& findings) {
  const Scans baseline = scans_in(runs.baseline);
  for (const auto& [key, code] : scans_in(runs.current)) {
    if (const auto known = baseline.find(key); known != baseline.end())
      compare_code(key.second, known->second, code, policy, findings);
  }
}

}  // namespace atomicheck::detail::gate
