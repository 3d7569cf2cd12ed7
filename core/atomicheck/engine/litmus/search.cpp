// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Searches for the settings under which a test's negative controls misbehave, and runs the test
// under them. The stress and the shuffles follow Alglave et al., "GPU Concurrency: Weak Behaviours
// and Programming Assumptions", ASPLOS 2015, and Sorensen and Donaldson, "Exposing Errors Related
// to Weak Memory in GPU Applications", PLDI 2016.

#include "atomicheck/engine/litmus/search.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "atomicheck/engine/evidence.hpp"
#include "atomicheck/engine/launch_arguments.hpp"
#include "atomicheck/engine/litmus/settings.hpp"
#include "atomicheck/engine/litmus/tests.hpp"

namespace atomicheck::detail {
namespace {

struct Counts {
  std::array<std::uint64_t, Seen::outcomes> outcomes{};
  std::uint64_t instances = 0;
  std::uint64_t forbidden = 0;
  std::uint64_t launches_that_met = 0;

  Counts& operator+=(const Counts& other) {
    for (int i = 0; i < Seen::outcomes; ++i) outcomes.at(i) += other.outcomes.at(i);
    instances += other.instances;
    forbidden += other.forbidden;
    launches_that_met += other.launches_that_met;
    return *this;
  }
};

// The best setting so far for one of the negative controls.
struct BestSetting {
  Variant control;
  std::optional<LitmusSetting> setting = std::nullopt;
  double forbidden_per_second = 0;
};

class Search {
 public:
  Search(const LitmusTarget& target, int test, Variant variant, bool within_team,
         const Effort& effort, Random& random)
      : target_(target),
        effort_(effort),
        index_(test),
        test_(litmus::All::tests.at(test)),
        variant_(variant),
        within_team_(within_team),
        random_(random) {
    // A fault on one side alone may need other settings than no ordering at all does.
    if (test_.variants == litmus::paired) {
      best_.push_back({Variant::control_without_release});
      best_.push_back({Variant::control_without_acquire});
    }
  }

  void explore() {
    const LitmusSetting setting = fresh_setting();
    for (BestSetting& best : best_) {
      const auto start = effort_.now();
      const auto forbidden = static_cast<double>(launch(best.control, setting).forbidden);
      const double rate = forbidden / Seconds(effort_.now() - start).count();
      if (rate > best.forbidden_per_second) best = {best.control, setting, rate};
    }
  }

  // The evidence is the launches of the test in which all threads were running.
  RoundOutcome exploit() {
    const std::uint64_t met_before = real_.launches_that_met;
    for (const BestSetting& best : best_) compare(best.setting ? *best.setting : fresh_setting());
    compare(fresh_setting());
    if (real_.forbidden == 0) return {std::nullopt, real_.launches_that_met - met_before};
    return {failure("forbidden-outcome", "saw " + forbidden_text() + ", which is forbidden, in " +
                                             share_text(real_) + '\n' + control_text())};
  }

  Result result(const Rounds& rounds) const {
    Result result = rounds.result("the threads all ran at once");
    if (result.outcome == Outcome::pass && std::cmp_less(control_.forbidden, effort_.evidence)) {
      // Only a test that had its time can say that this machine does not show the weak outcome.
      result = rounds.was_cut_short ? Result(Outcome::inconclusive,
                                             "the threads hardly ran together: " + control_text())
                                    : Result(Outcome::unexposed, control_text());
    }
    result.evidence = {{"instances", real_.instances},
                       {"twin_instances", control_.instances},
                       {control_caught_key, control_.forbidden}};
    result.histograms = {{"test", histogram_of(real_)}, {"twin", histogram_of(control_)}};
    return result;
  }

 private:
  std::string control_text() const {
    return "the relaxed negative control misbehaved in " + share_text(control_);
  }

  LitmusSetting fresh_setting() {
    return draw_setting(*target_.space, test_.roles, within_team_, random_);
  }

  // The control speaks only for launches whose own threads were all running.
  void compare(const LitmusSetting& setting) {
    Counts counts = launch(variant_, setting);
    counts += launch(variant_, setting);
    real_ += counts;
    if (counts.launches_that_met > 0) control_ += launch(Variant::control, setting);
  }

  Counts launch(Variant variant, const LitmusSetting& setting) {
    Space& space = *target_.space;
    const std::size_t instances = setting.instances();
    std::size_t size = 0;
    const auto reserve = [&](std::size_t bytes) {
      return std::exchange(size, size + UploadBuffer::whole_lines(bytes));
    };
    const std::size_t counters = reserve(sizeof(LitmusCounters));
    const std::size_t stressed =
        reserve(std::size_t{LitmusCounters::most_stressed_lines} * cache_line);
    const std::size_t barriers =
        reserve(sizeof(std::uint32_t) * words_per_barrier * setting.barriers());
    const std::size_t seen = reserve(instances * registers);
    std::byte* tables = space.tables(Memory::own, size);
    std::byte* cells = space.cells(
        Memory::own,
        UploadBuffer::whole_lines(sizeof(std::uint32_t) * locations * instances * setting.stride));

    target_.run({index_, test_.roles, test_.sees_memory, variant, target_.parameters, setting,
                 random_.next(), reinterpret_cast<std::uint32_t*>(cells),
                 reinterpret_cast<std::uint8_t*>(tables + seen),
                 reinterpret_cast<std::uint32_t*>(tables + barriers),
                 reinterpret_cast<std::uint32_t*>(tables + stressed),
                 reinterpret_cast<LitmusCounters*>(tables + counters)});
    LitmusCounters counted{};
    space.download(std::as_writable_bytes(std::span(&counted, 1)), tables + counters);
    return counts_of(counted);
  }

  Counts counts_of(const LitmusCounters& counted) const {
    Counts counts;
    for (int outcome = 0; outcome < Seen::outcomes; ++outcome) {
      std::uint64_t& count = counts.outcomes.at(outcome);
      for (const auto& copy : counted.histogram) count += copy[outcome];
      counts.instances += count;
      if (count > 0 && is_forbidden({outcome})) counts.forbidden += count;
    }
    counts.launches_that_met = counted.missed_barriers[0] == 0 ? 1 : 0;
    return counts;
  }

  bool is_forbidden(Seen seen) const {
    for (int index = 0; index < registers; ++index) {
      if (seen[index] == Seen::impossible) return true;
    }
    return test_.forbidden(seen);
  }

  std::string text_of(Seen seen) const {
    std::string text;
    for (int index = 0; index < registers; ++index) {
      if (test_.register_names.at(index) == nullptr) continue;
      text.append(text.empty() ? "" : " ").append(test_.register_names.at(index)).append("=");
      text += seen[index] == Seen::impossible ? "other" : std::to_string(seen[index]);
    }
    return text;
  }

  std::string forbidden_text() const {
    int outcome = 0;
    while (real_.outcomes.at(outcome) == 0 || !is_forbidden({outcome})) ++outcome;
    return text_of({outcome});
  }

  static std::string share_text(const Counts& counts) {
    return std::to_string(counts.forbidden) + " of " + std::to_string(counts.instances) +
           " instances";
  }

  Histogram histogram_of(const Counts& counts) const {
    Histogram histogram;
    for (int outcome = 0; outcome < Seen::outcomes; ++outcome) {
      if (counts.outcomes.at(outcome) == 0) continue;
      histogram[text_of({outcome}) + (is_forbidden({outcome}) ? " (weak)" : "")] =
          counts.outcomes.at(outcome);
    }
    return histogram;
  }

  const LitmusTarget& target_;
  const Effort& effort_;
  int index_;
  const LitmusTest& test_;
  Variant variant_;
  bool within_team_;
  Random& random_;
  std::vector<BestSetting> best_{{Variant::control}};
  Counts real_;
  Counts control_;
};

Result run_litmus_check(const LitmusTarget& target, int test, Variant variant, bool within_team,
                        const Effort& effort, Random& random) {
  if (litmus_threads(*target.space) < 2) {
    return Result(Outcome::inconclusive, "the space runs only one thread");
  }
  Search search(target, test, variant, within_team, effort, random);
  const auto run_round = [&](const Round& round) {
    // A third of the time goes to looking for settings.
    for (const auto start = effort.now();
         round.index == 0 && effort.now() - start < effort.litmus_time / 3;)
      search.explore();
    return search.exploit();
  };
  return search.result(
      run_until_evidence(*target.space, scaled(effort, Workload::litmus), run_round));
}

}  // namespace

CheckSpec litmus_spec(const std::string& space, const char* family, const std::string& subject,
                      int test, Variant variant) {
  const LitmusTest& shape = litmus::All::tests.at(test);
  const bool by_fences = variant == Variant::fences || variant == Variant::memory_fence;
  return {space,
          family,
          subject,
          shape.name,
          "unsigned",
          litmus::variant_names.at(static_cast<std::size_t>(variant)),
          Topic::order(by_fences, {shape.update})};
}

void add_litmus_checks(Catalog& catalog, const LitmusTarget& target) {
  for (int test = 0; test < std::ssize(litmus::All::tests); ++test) {
    for (std::size_t index = 0; index < litmus::variant_names.size(); ++index) {
      const auto variant = static_cast<Variant>(index);
      if ((litmus::All::tests.at(test).variants & set_of({variant})) == 0) continue;
      for (const bool within_team : {false, true}) {
        Check& check = catalog.emplace_back();
        check.spec = litmus_spec(target.space->name(), "ordering", target.subject, test, variant)
                         .with_variant(within_team ? "within_team" : "across_teams");
        check.concurrent = true;
        check.skip_reason = variant == Variant::seq_cst && !target.has_seq_cst_accesses
                                ? "desul has no seq_cst load or store on this device"
                                : target.space->why_no_race();
        check.run = [=](const Effort& effort, Random& random) {
          return run_litmus_check(target, test, variant, within_team, effort, random);
        };
      }
    }
  }
}

}  // namespace atomicheck::detail
