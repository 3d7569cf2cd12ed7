// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "atomicheck/hardware/amd_generation.hpp"
#include "scan/names.hpp"

namespace atomicheck::detail::scan {
namespace {

std::string atomic_text(const Target& target, const Atomic& atomic) {
  const std::string width =
      atomic.bits == 0 ? ""
                       : fmt::format(", {} bits{}", atomic.bits, atomic.is_real ? " floating" : "");
  // Before gfx942, an AMD instruction is the same for a device and for the system.
  const AmdGeneration generation = amd_generation(target.name);
  const bool is_open = target.isa == Isa::amd && generation != AmdGeneration::gfx942 &&
                       generation != AmdGeneration::gfx12 && generation != AmdGeneration::gfx125;
  const char* scope = atomic.scope == Scope::core     ? "block"
                      : is_open                       ? "device or system"
                      : atomic.scope == Scope::device ? "device"
                                                      : "system";
  return fmt::format("{:8}  {}{}, {} scope{}", name_of(atomic.mechanism), atomic.operation, width,
                     scope, atomic.is_merged ? ", merged" : "");
}

// Such as "force.h:209, 210 and 211". The lines of a PTX file are of no use to its user.
std::string places_text(const Target& target, const Places& places) {
  std::set<std::pair<std::string, long>> lines;
  for (const std::string& place : places.lines) {
    const std::string name = place.substr(place.rfind('/') + 1);
    const std::size_t colon = name.rfind(':');
    lines.emplace(name.substr(0, colon), std::strtol(&name[colon + 1], nullptr, 10));
  }
  Names words;
  std::string_view last_file;
  for (const auto& [file, line] : lines) {
    words.push_back((file == last_file ? "" : file + ':') + std::to_string(line));
    last_file = file;
  }
  if (words.empty() && target.isa != Isa::ptx) {
    for (const std::uint64_t address : places.addresses)
      words.push_back(fmt::format("{:#x}", address));
  }
  return words.empty() ? "" : ", at " + listed(words, 3);
}

// The instantiations of one template that have the same atomics at the same lines.
struct Instantiations {
  Kernel first;
  KernelAtomics atomics;
  std::size_t count = 0;
};

// The user's before those of libraries, and of each the worst first.
std::vector<Instantiations> in_order_of_interest(const Findings& findings) {
  std::vector<Instantiations> groups;
  std::map<std::pair<Kernel, std::string>, std::size_t> places_of_groups;
  for (const auto& [kernel, atomics] : findings.kernels) {
    std::string likeness;
    for (const auto& [atomic, places] : atomics)
      likeness += fmt::format("{}{}", atomic_text(kernel.target, atomic), places.lines);
    const Kernel generic{kernel.file, kernel.target, without_arguments(kernel.name)};
    const auto [place, is_new] = places_of_groups.try_emplace({generic, likeness}, groups.size());
    if (is_new) groups.push_back({kernel, {}});
    Instantiations& group = groups[place->second];
    ++group.count;
    for (const auto& [atomic, places] : atomics) {
      group.atomics[atomic].lines = places.lines;
      group.atomics[atomic].addresses.insert(places.addresses.begin(), places.addresses.end());
    }
  }
  std::ranges::sort(groups, {}, [](const Instantiations& group) {
    return std::tuple(is_of_a_library(group.first.name), -static_cast<int>(worst_of(group.atomics)),
                      group.first.target.name, group.first.name, group.first.file);
  });
  return groups;
}

// Leaves out the sentences that were said, and adds its own to them.
std::string kernel_text(const Instantiations& group, const std::vector<Run>& benchmarks,
                        Names& said) {
  const Kernel& kernel = group.first;
  std::string text =
      group.count == 1
          ? fmt::format("{} ({} in {})\n", kernel.name, kernel.target.name, kernel.file)
          : fmt::format("{} ({} in {}, {} instantiations)\n", without_arguments(kernel.name),
                        kernel.target.name, kernel.file, group.count);
  for (auto one = group.atomics.end(); one != group.atomics.begin();) {
    --one;
    text += "  " + atomic_text(kernel.target, one->first) +
            places_text(kernel.target, one->second) + '\n';
    for (const std::string& sentence : {measured_cost(kernel.target, one->first, benchmarks),
                                        advice_on(kernel.target, one->first)}) {
      if (!sentence.empty() && !is_among(sentence, said))
        text += "            " + said.emplace_back(sentence) + '\n';
    }
  }
  return text;
}

}  // namespace

std::string findings_text(const Findings& findings, const std::vector<Run>& benchmarks) {
  std::string text;
  Names said;
  std::map<Mechanism, std::size_t> kernels;
  bool is_among_libraries = false;
  for (const Instantiations& group : in_order_of_interest(findings)) {
    if (is_of_a_library(group.first.name) && !std::exchange(is_among_libraries, true))
      text += text.empty() ? "" : "\nIn the kernels of Kokkos and other libraries:\n";
    text += kernel_text(group, benchmarks, said);
    kernels[worst_of(group.atomics)] += group.count;
  }
  Names counts;
  for (const Mechanism mechanism : {Mechanism::lock, Mechanism::cas_loop, Mechanism::native})
    counts.push_back(with_commas(kernels[mechanism]) + ' ' + name_of(mechanism));
  if (!text.empty())
    text +=
        "\nnative: one instruction   cas-loop: a loop around compare-exchange   lock: under a "
        "lock\n";
  for (const std::string& warning : findings.warnings) text += "warning: " + warning + '\n';
  for (const std::string& unread : findings.unread) text += "not read: " + unread + '\n';
  Names read;
  for (const auto& [target, count] : findings.functions_read)
    read.push_back(with_commas(count) + " functions for " + target.name);
  return printable(
      text + fmt::format("{}kernels by their worst atomic: {}; read {}; left out {} reference "
                         "counts and atomics of Kokkos's own\n",
                         findings.unread.empty() ? "" : "INCOMPLETE: ", fmt::join(counts, ", "),
                         read.empty() ? "no function" : listed(read),
                         with_commas(findings.left_out)));
}

// An atomic that falls to a lock often changes its operation or width too, so each kernel also has
// one check for the worst of all its atomics, which counts them.
Report report_of(const Findings& findings) {
  struct Row {
    CheckSpec spec;
    Mechanism worst = Mechanism::native;
    std::string kernel;
    std::map<Mechanism, std::size_t> counts;
  };
  std::map<std::string, Row> rows;  // by id
  for (const auto& [kernel, atomics] : findings.kernels) {
    const std::string name = id_part(kernel.name);
    for (const auto& [atomic, places] : atomics) {
      for (const auto& [operation, width] :
           {std::pair(atomic.operation, std::to_string(atomic.bits)), {"all", "all"}}) {
        const CheckSpec spec{
            kernel.target.space(),  "scan", name, operation, width, kernel.target.name,
            Topic::named(operation)};
        Row& row = rows[spec.id()];
        row.spec = spec;
        row.worst = std::max(row.worst, atomic.mechanism);
        row.kernel = kernel.name;
        row.counts[atomic.mechanism] += places.addresses.size();
      }
    }
  }
  Report report;
  const auto add = [&](const CheckSpec& spec, Result result) -> Result& {
    return report.entries.emplace_back(Entry{spec, "", false, std::move(result)}).result;
  };
  for (const auto& [target, count] : findings.functions_read) {
    Result& read =
        add({target.space(), "scan", "code", "read", "all", target.name, Topic::named("read")},
            Result(Outcome::pass));
    read.evidence["functions"] = count;
    if (findings.stripped.contains(target)) read.facts["symbols"] = "stripped";
  }
  for (auto& [text, row] : rows) {
    auto& facts = add(row.spec, observation(row.worst)).facts;
    facts["kernel"] = printable(row.kernel);
    if (row.spec.call != "all") continue;
    for (const Mechanism mechanism : {Mechanism::native, Mechanism::cas_loop, Mechanism::lock})
      facts[name_of(mechanism)] = std::to_string(row.counts[mechanism]);
  }
  add({"host", "scan", "code", "hazards", "all", "", Topic::named("hazards")},
      Result(Outcome::observed,
             findings.warnings.empty() ? "none" : printable(joined('\n', findings.warnings))));
  describe_host(report.environment);
  report.environment.tier = "release";
  report.suite = Suite::scan;
  report.suite_checks = report.entries.size();
  report.complete = findings.unread.empty();
  if (!report.complete) report.error = printable("not read: " + listed(findings.unread));
  return report;
}

}  // namespace atomicheck::detail::scan
