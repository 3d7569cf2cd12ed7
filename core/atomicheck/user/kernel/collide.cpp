// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Runs the iterations in orders that make neighbours collide, and holds the results against runs on
// one thread.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "atomicheck/results/missing_locks.hpp"
#include "atomicheck/support/text.hpp"
#include "atomicheck/user/kernel/findings.hpp"
#include "atomicheck/user/kernel/values.hpp"

namespace atomicheck::detail {
namespace {

class Collisions {
 public:
  explicit Collisions(const KernelCheck& check)
      : check_(check),
        launches_(*check.kernel.launches),
        iterations_(check.kernel.iterations),
        layout_(check.originals.layout()),
        findings_(check.findings),
        memory_(check.kernel.allocate(layout_.size() + ImageLayout::page)),
        copy_(memory_.get() +
              (-reinterpret_cast<std::uintptr_t>(memory_.get()) % ImageLayout::page)),
        random_(check.options.seed) {}

  void run() {
    if (check_.kernel.runs_on_host) findings_.no_verdict = why_unsafe_to_run(check_, copy_);
    if (!findings_.no_verdict.empty()) return;
    const std::int64_t count = affordable_count();
    if (!findings_.failed()) estimate_hottest();
    const std::int64_t parts = (iterations_ + count - 1) / count;
    // A large kernel is taken in parts, in an order that spreads them over the range.
    const IterationOrder turns = spread_order(parts, random_);
    for (std::int64_t turn = 0; turn < parts && !findings_.failed() && findings_.no_verdict.empty();
         ++turn) {
      if (turn > 0 &&
          check_.spent() * static_cast<double>(turn + 1) > 0.8 * static_cast<double>(turn))
        break;
      const std::int64_t first = turns[turn] * count;
      const IterationOrder part{first, std::min(count, iterations_ - first)};
      // What a run wrote past the copy was neither undone nor compared.
      const KernelFindings before = findings_;
      for (bool is_void = true; is_void;) {
        examine(part, parts == 1 ? 1 : std::min(1.0, check_.spent() + 0.25));
        is_void = has_missed_the_copy();
        if (is_void) findings_ = before;
      }
    }
    conclude();
  }

 private:
  static constexpr int other_orders = 5;
  static constexpr int least_rounds = 32;
  static constexpr std::uint64_t least_lost_updates = 1000;

  Image result_of(const std::function<void()>& launch) const {
    if (in_place_) {
      launch();
      Image result = check_.originals.read();
      check_.originals.write(check_.originals.as_found());
      return result;
    }
    Image result(layout_.size());
    check_.kernel.upload(copy_, check_.originals.as_found().data(), result.size());
    const Redirection redirection(check_.kernel, layout_, copy_);
    launch();
    check_.kernel.download(result.data(), copy_, result.size());
    return result;
  }

  Image result_alone(const IterationOrder& order) const {
    return result_of([&] { launches_.run_alone(order); });
  }

  // Returns true if the runs since the last call went past the copy, as no later one will.
  bool has_missed_the_copy() {
    if (in_place_ || check_.originals.read() == check_.originals.as_found()) return false;
    in_place_ = true;
    check_.originals.write(check_.originals.as_found());
    return true;
  }

  // How many iterations one thread runs in a small part of the budget.
  std::int64_t affordable_count() {
    constexpr std::int64_t most = 1 << 30;  // the places of host threads have 32 bits
    std::int64_t count = std::min<std::int64_t>(iterations_, 256);
    // A runtime may load or compile the kernel at its first launch.
    for (bool is_first = true;; is_first = false) {
      double cost = 0;
      result_of([&] {
        cost = -check_.spent();
        launches_.run_alone({0, count});
        cost += check_.spent();
      });
      has_missed_the_copy();
      const bool is_costly = cost > 0.01;
      if (count == iterations_ || count >= most || (is_costly && !is_first)) return count;
      if (!is_costly) count = std::min(iterations_, count * 4);
    }
  }

  // Runs single iterations, and counts the cells that they change.
  void estimate_hottest() {
    constexpr std::int64_t most_samples = 256;
    const IterationOrder order = other_order({0, iterations_}, 1, random_);
    const Image& before = check_.originals.as_found();
    std::map<std::int64_t, std::int64_t> hits;
    std::int64_t samples = 0;
    for (const double until = check_.spent() + 0.05;
         samples < std::min(most_samples, order.count) && check_.spent() < until; ++samples) {
      const Image after = result_alone({order[samples], 1});
      for (const ImageLayout::Placed& output : layout_.outputs()) {
        for (const std::int64_t cell : changed_cells(output, before, after)) ++hits[cell];
      }
    }
    std::vector<UpdatedCell> cells;
    for (const auto& [cell, count] : hits) {
      if (count >= std::min<std::int64_t>(4, std::max<std::int64_t>(2, samples)))
        cells.push_back({count, cell});
    }
    findings_.hottest_are_estimated = true;
    findings_.evidence["single_iterations"] = samples;
    check_.note_hottest(cells, samples);
  }

  // A predicate is about the whole kernel, so it cannot judge a part.
  void examine(const IterationOrder& plain, double until) {
    const bool whole = plain.count == iterations_;
    OrderVariations seen(layout_, result_alone(plain));
    wrote_ = wrote_ || seen.reference() != check_.originals.as_found();
    check_.judge(seen.reference(), whole, "on one thread");
    for (int number = 0; number < other_orders && !findings_.failed(); ++number) {
      const Image result = result_alone(other_order(plain, number, random_));
      check_.judge(result, whole, "on one thread in another order");
      seen.add(result);
    }
    if (findings_.failed()) return;
    findings_.orders = 1 + other_orders;
    check_.note_variations(seen);
    if (check_.kernel.threads < 2) {
      findings_.no_verdict = "the space has one thread, so no iterations can collide";
      return;
    }

    const std::uint64_t wanted =
        lost_updates_ + std::max<std::uint64_t>(20 * least_lost_updates, 4 * plain.count);
    for (int round = 0; !findings_.failed(); ++round, ++rounds_) {
      if (round > 0 &&
          (check_.spent() >= until || (round >= least_rounds && lost_updates_ >= wanted)))
        break;
      const Image result = result_of(
          [&] { lost_updates_ += launches_.collide(colliding_order(plain, round), round); });
      compare(seen, result);
      check_.judge(result, whole, "in which threads met, though it holds on one thread");
    }
    findings_.examined += plain.count;
    note_unjudged(seen, whole);
  }

  // Only a predicate can judge what depends on the order.
  void note_unjudged(const OrderVariations& seen, bool whole) {
    for (const ImageLayout::Placed& output : layout_.outputs()) {
      if (!seen.depends_on_order(output) || (whole && output.is_listed && check_.options.predicate))
        continue;
      findings_.no_verdict =
          output.label + " depends on the order of the iterations, so " +
          (!output.is_listed ? "list it, and give a predicate that says whether it is right"
           : whole           ? "give a predicate that says whether it is right"
                   : "only a predicate can judge it, which needs a budget that covers the whole "
                     "kernel");
    }
  }

  // Every other round joins next neighbours. The rest join those of other dimensions, or strangers.
  IterationOrder colliding_order(const IterationOrder& plain, int round) {
    if (round % 2 == 0) return order_with_stride(plain, 1, random_);
    if (round % 4 == 1) return other_order(plain, 1, random_);
    const bool along_dimension = launches_.strides.size() > 1 && random_.one_in(2);
    const std::int64_t stride = along_dimension ? random_.pick(launches_.strides)
                                                : 2 + random_.below(2 << random_.below(8));
    return order_with_stride(plain, std::min<std::int64_t>(stride, 1 << 20), random_);
  }

  void compare(const OrderVariations& seen, const Image& result) {
    for (const ImageLayout::Placed& output : layout_.outputs()) {
      if (seen.depends_on_order(output)) continue;
      const std::vector<std::int64_t> cells = seen.unexplained_cells(output, result);
      if (cells.empty()) continue;
      std::string text = fmt::format(
          "{}: it ends as {} when threads meet, and as {} on one thread in each of {} orders",
          layout_.cell_name(cells[0]), value_text(output, &result[cells[0]]),
          value_text(output, &seen.reference()[cells[0]]), findings_.orders);
      if (cells.size() > 1)
        text += fmt::format("\n{} cells of the View differ", with_commas(cells.size()));
      if (!output.is_listed)
        text += "\nif each thread has its own part of it, list it in atomicheck::per_thread";
      if (check_.kernel.space == check_.kernel.environment.space_without_locks &&
          output.value_size != 4 && output.value_size != 8)
        text += '\n' + missing_locks::note();
      findings_.races.push_back(failure("race", text));
    }
  }

  void conclude() {
    findings_.evidence["launches"] = rounds_;
    findings_.evidence[control_caught_key] = lost_updates_;
    findings_.how = fmt::format(
        "They ran {} times in colliding orders, in which a count without atomics lost {} updates.",
        with_commas(rounds_), with_commas(lost_updates_));
    if (in_place_) {
      findings_.notes.emplace_back(
          "The functor reaches an output through another object, so it ran on the outputs "
          "themselves, and writes outside their allocations were not looked for.");
    }
    const TeamShape& team = launches_.team_shape;
    if (team.size > 0) {
      findings_.notes.emplace_back(
          "The policy fixes the team size, so races within a team were not looked for, except by "
          "the predicate. If the kernel is meant for every size, set any_team_size.");
    }
    const auto is_shared = [](const Output& output) { return !output.per_thread; };
    if (findings_.no_verdict.empty() && findings_.examined < iterations_) {
      findings_.no_verdict = check_.out_of_time();
    } else if (!wrote_) {
      findings_.no_verdict = wrote_nothing;
    } else if (findings_.no_verdict.empty() && team.any_size && team.has_one_core) {
      findings_.no_verdict =
          "the space runs a whole team on one core, so a race within a team cannot show";
    } else if (findings_.no_verdict.empty() && lost_updates_ < least_lost_updates &&
               std::any_of(layout_.outputs().begin(), layout_.outputs().end(), is_shared)) {
      findings_.no_verdict =
          fmt::format("threads met {} times, and a pass needs {}: {}", lost_updates_,
                      least_lost_updates, advice_on_concurrency(check_.kernel.space));
    }
  }

  const KernelCheck& check_;
  const Launches& launches_;
  std::int64_t iterations_;
  const ImageLayout& layout_;
  KernelFindings& findings_;
  std::shared_ptr<std::byte> memory_;
  std::byte* copy_;
  Random random_;
  bool in_place_ = false;
  bool wrote_ = false;
  std::uint64_t lost_updates_ = 0;
  std::size_t rounds_ = 0;
};

}  // namespace

void collide(const KernelCheck& check) { Collisions(check).run(); }

}  // namespace atomicheck::detail
