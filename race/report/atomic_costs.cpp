// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>

#include "atomicheck/support/text.hpp"
#include "race/report/finding.hpp"
#include "race/report/gpus.hpp"
#include "race/report/symbols.hpp"
#include "race/rules/atomic_costs.hpp"

namespace atomicheck::race {
namespace {

// In native calls on cells that are spread out, as timed on an H100: a lock by the streaming add,
// and a queued call by a sum into 2^20 cells against one into a single cell. The loop is assumed.
constexpr double cost_of_loop = 2;
constexpr double cost_of_lock = 13;
constexpr double cost_of_queued_call = 135;

struct AtomicLine {
  std::string kernel;
  std::string place;
  std::string name;
  std::string type;
  AtomicCounts counts;
  GpuCall call;
  Lowering lowering;
  double cost = 0;
};

// The first argument of the template that was called, as in "atomic_add<long long, ...>".
std::string type_called_at(SiteId id) {
  const std::string start = site(id).atomic + std::string("<");
  for (const detail::SourceLine& frame : frames_of(id)) {
    const std::size_t found = frame.function.find(start);
    if (found == std::string::npos) continue;
    const auto arguments = template_arguments(frame.function.substr(found + start.size()));
    if (!arguments.empty()) return arguments.front();
  }
  return fmt::format("{} bytes", site(id).size);
}

// Under the checker a scatter makes an atomic for each add, which elsewhere it does not.
bool is_in_scatter(SiteId id) {
  return std::ranges::any_of(frames_of(id), [](const detail::SourceLine& frame) {
    return detail::contains(frame.place, "/atomicheck/detail/scatter/");
  });
}

double cost_of(const AtomicLine& line) {
  const AtomicCounts& counts = line.counts;
  const Mechanism mechanism = line.lowering.mechanism;
  const auto calls = static_cast<double>(counts.calls + counts.warp_collisions);
  if (mechanism == Mechanism::lock)
    return cost_of_lock * calls + cost_of_queued_call * counts.queued_with_retries;
  // A loop for a minimum or a maximum seldom has to write.
  const bool is_loop = mechanism == Mechanism::cas_loop;
  if (line.call.operation == Operation::load ||
      (is_loop && line.call.operation == Operation::min_or_max))
    return static_cast<double>(counts.calls);
  return is_loop ? cost_of_loop * calls + cost_of_queued_call * counts.queued_with_retries
                 : calls + cost_of_queued_call * counts.queued;
}

std::vector<AtomicLine> atomic_lines(const Gpu& gpu) {
  std::vector<SiteId> sites;
  for (const auto& [key, counts] : atomic_counts) sites.push_back(key.second);
  look_up(sites);
  std::map<std::tuple<std::string, std::string, std::string, std::string>, AtomicLine> by_line;
  for (const auto& [key, counts] : atomic_counts) {
    const auto [kernel, id] = key;
    if (site(id).atomic == nullptr || is_in_scatter(id)) continue;
    const std::string place = users_line(id);
    // The application cannot change Kokkos's own algorithms. Its reductions may have such labels.
    if (place.empty() && kernel->label.starts_with("Kokkos::")) continue;
    const AtomicLine own{readable_label(kernel->label),
                         place.empty() ? address_text(id) : place,
                         site(id).atomic,
                         type_called_at(id),
                         {},
                         {operation_named(site(id).atomic), counts.number, site(id).size},
                         {}};
    by_line.try_emplace({own.kernel, own.place, own.name, own.type}, own)
        .first->second.counts.add(counts);
  }
  std::vector<AtomicLine> lines;
  for (auto& [key, line] : by_line) {
    line.call.is_long_long = detail::contains(line.type, "long long");
    line.call.is_in_block_memory = line.counts.is_in_block_memory;
    line.lowering = lowering_on(gpu, line.call);
    line.cost = cost_of(line);
    lines.push_back(line);
  }
  std::ranges::stable_sort(lines, std::greater(), &AtomicLine::cost);
  return lines;
}

bool is_floating_sum(const AtomicLine& line) {
  const bool is_floating =
      line.counts.number == Number::floating ||
      detail::contains_any(line.type, {"complex<", "half", "floating_point_wrapper"});
  return is_floating && line.call.operation == Operation::add && line.counts.rounds_by_order;
}

std::string replacement_for(const AtomicLine& line) {
  const AtomicCounts& counts = line.counts;
  if (counts.shared_calls == 0) return "a plain access, if no other input shares its cells either";
  if (!line.lowering.remedy.empty()) return line.lowering.remedy;
  if (line.call.operation != Operation::add && line.call.operation != Operation::min_or_max)
    return {};
  const bool may_claim_slots = counts.number == Number::integer &&
                               detail::contains(line.name, "fetch") &&
                               line.call.operation == Operation::add;
  const bool has_one_cell = counts.queued == static_cast<double>(counts.calls);
  const bool collides_often = counts.warp_collisions * 4 > counts.calls;
  if (may_claim_slots)
    return has_one_cell || collides_often ? "parallel_scan, or a reduction if it only counts" : "";
  if (has_one_cell) return "parallel_reduce";
  // The scatter only adds.
  const std::string keyed = line.call.operation == Operation::add
                                ? "atomicheck::Scatter or reduce_by_key"
                                : "reduce_by_key";
  if (collides_often) return "a nested reduction with one atomic after it, or " + keyed;
  const bool queues = cost_of_queued_call * counts.queued > static_cast<double>(counts.calls);
  return queues || line.lowering.mechanism != Mechanism::native ? keyed : "";
}

std::string percentage(double part, double whole) {
  const double percent = 100 * part / whole;
  return percent > 0 && percent < 1 ? "<1%" : fmt::format("{:.0f}%", percent);
}

std::string entry_text(const AtomicLine& line, double total_cost) {
  constexpr const char* mechanisms[] = {"native", "a compare-exchange loop", "a lock"};
  const AtomicCounts& counts = line.counts;
  const auto calls = static_cast<double>(counts.calls);
  const auto shared = static_cast<double>(counts.shared_calls);
  std::string text = fmt::format(
      "  {:>4} \"{}\" at {}\n       {} of {}, {}; calls: {}\n", percentage(line.cost, total_cost),
      line.kernel, without_folder(line.place), line.name, line.type,
      mechanisms[static_cast<int>(line.lowering.mechanism)], detail::with_commas(counts.calls));
  if (counts.shared_calls > 0) {
    text += fmt::format(
        "       {} share their cell, which gets {} calls a launch and at most {}; {} collide "
        "within a warp\n",
        percentage(shared, calls), detail::with_commas(std::lround(counts.on_a_cell / shared)),
        detail::with_commas(counts.most_on_a_cell),
        percentage(static_cast<double>(counts.warp_collisions), calls));
  }
  const std::string replacement = replacement_for(line);
  return replacement.empty() ? text : text + "       use: " + replacement + '\n';
}

template <class Condition>
std::string section_of(const char* heading, const std::vector<AtomicLine>& lines,
                       const Condition& holds) {
  detail::Names rows;
  for (const AtomicLine& line : lines) {
    if (holds(line))
      detail::add_once(rows,
                       fmt::format("  \"{}\" at {}\n", line.kernel, without_folder(line.place)));
  }
  std::string text = rows.empty() ? "" : heading;
  for (const std::string& row : rows) text += row;
  return text;
}

}  // namespace

std::string atomic_costs_on(const Gpu& gpu) {
  const std::vector<AtomicLine> lines = atomic_lines(gpu);
  if (lines.empty()) return "ATOMICS: no checked kernel made any\n\n";
  double total_cost = 0;
  for (const AtomicLine& line : lines) total_cost += line.cost;
  std::string text = fmt::format("ATOMICS on {}, by their estimated share of the cost\n", gpu.name);
  for (const AtomicLine& line : lines) text += entry_text(line, total_cost);
  return text +
         section_of("NEVER SHARED by two iterations in this run\n", lines,
                    [](const AtomicLine& line) { return line.counts.shared_calls == 0; }) +
         section_of(
             "FLOATING SUMS that differ from run to run, unlike those of "
             "atomicheck::ReproducibleScatter\n",
             lines, is_floating_sum) +
         '\n';
}

}  // namespace atomicheck::race
