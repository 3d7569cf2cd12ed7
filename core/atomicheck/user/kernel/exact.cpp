// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Gives the launch to the race checker, and then runs it in other orders to see how results vary.

#include <fmt/format.h>

#include <algorithm>

#include "atomicheck/support/text.hpp"
#include "atomicheck/user/kernel/findings.hpp"
#include "atomicheck/user/kernel/values.hpp"

namespace atomicheck::detail {
namespace {

using End = race::IsolatedResult::End;

// Without its title, which names the kernel and counts its launches.
std::string message_of(const std::string& finding) {
  std::string message;
  for (const std::string& line : split_at('\n', finding)) {
    if (line.starts_with("  ")) message += (message.empty() ? "" : "\n") + line.substr(2);
  }
  return message;
}

class ExactCheck {
 public:
  explicit ExactCheck(const KernelCheck& check)
      : check_(check),
        findings_(check.findings),
        layout_(check.originals.layout()),
        result_(check.originals.as_found()) {
    request_.launch = check.kernel.launch;
    request_.any_team_size = check.options.any_team_size;
    for (const ImageLayout::Block& block : layout_.blocks())
      request_.copies.push_back({block.original, &result_[block.start]});
    for (const Output& output : layout_.outputs()) {
      if (output.is_listed && !output.per_thread)
        request_.counted.push_back({output.bytes, output.value_size});
    }
  }

  void run() {
    request_.seconds = seconds_left();
    const race::IsolatedResult checked = check_.kernel.run_isolated(request_);
    const double checked_seconds = request_.seconds - seconds_left();
    findings_.examined = checked.iterations;
    findings_.evidence["writes"] = checked.writes;
    for (const auto& [rule, text] : checked.findings) {
      if (rule == "bounds") {
        findings_.stray_writes.push_back(failure("stray_write", message_of(text)));
      } else {
        findings_.races.push_back(failure(rule, message_of(text)));
      }
    }
    if (checked.end == End::not_checked) {
      findings_.no_verdict = checked.why;
      return;
    }
    findings_.how = fmt::format("The race checker saw {} writes.", with_commas(checked.writes));
    note_hottest(checked);
    if (checked.end == End::crashed)
      findings_.stray_writes.push_back(failure("crash", checked.why));
    if (checked.end == End::out_of_time) findings_.no_verdict = check_.out_of_time();
    if (checked.end != End::finished) return;

    if (checked.writes == 0 && check_.kernel.pattern == LaunchPattern::loop)
      findings_.no_verdict = wrote_nothing;
    if (!findings_.failed()) check_.judge(result_, true, "on one thread");
    compare_orders(checked_seconds);
  }

 private:
  double seconds_left() const { return (1 - check_.spent()) * check_.budget_seconds; }

  void note_hottest(const race::IsolatedResult& checked) const {
    std::vector<UpdatedCell> cells;
    cells.reserve(checked.hottest.size());
    for (const auto& [iterations, cell] : checked.hottest)
      cells.push_back({iterations, layout_.offset_of(cell)});
    // An iteration that did not end may have updated them too.
    check_.note_hottest(cells, checked.iterations + (checked.end == End::finished ? 0 : 1));
  }

  void compare_orders(double checked_seconds) {
    constexpr int most_orders = 6;
    OrderVariations seen(layout_, result_);
    Random random(check_.options.seed);
    findings_.orders = 1;
    // A scan's sums need its own order.
    const bool has_others = check_.kernel.pattern != LaunchPattern::scan &&
                            (check_.options.predicate || !layout_.outputs().empty());
    while (has_others && findings_.orders < most_orders && !findings_.failed()) {
      request_.order = other_order({0, check_.kernel.iterations}, findings_.orders - 1, random);
      // It may never end, if an iteration waits for an earlier one.
      request_.seconds = std::min(seconds_left(), 5 + 10 * checked_seconds);
      if (request_.seconds <= 0 || check_.kernel.run_isolated(request_).end != End::finished) {
        findings_.notes.emplace_back("A run in another order did not end, so no more were made.");
        break;
      }
      check_.judge(result_, true, "on one thread in another order");
      seen.add(result_);
      ++findings_.orders;
    }
    check_.note_variations(seen);
  }

  const KernelCheck& check_;
  KernelFindings& findings_;
  const ImageLayout& layout_;
  Image result_;
  race::IsolatedLaunch request_;
};

}  // namespace

void check_exactly(const KernelCheck& check) { ExactCheck(check).run(); }

}  // namespace atomicheck::detail
