// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Results files and benchmark files, from JSON to Run.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>
#include <future>
#include <stdexcept>
#include <unordered_map>

#include "atomicheck/output/json.hpp"
#include "atomicheck/output/results_file.hpp"
#include "atomicheck/reader/older_files.hpp"
#include "atomicheck/reader/run.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::size_t largest_file = std::size_t{64} << 20;
constexpr int deepest_nesting = 16;
constexpr int most_ranks = 1000000;
constexpr std::size_t files_at_once = 3;

void require(bool holds, const std::string& cause) {
  if (!holds) throw std::invalid_argument(cause);
}

// Objects that do not keep their order, since finding a key in those that do takes linear time.
using Tree = nlohmann::json;

// Google Benchmark writes these without quotes, which JSON does not allow.
std::size_t size_of_non_finite_number(std::string_view text) {
  for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

Tree parse_json(const std::string& text) {
  // The parser would take a zero byte for the end, and overlook what follows.
  require(text.find('\0') == std::string::npos, "it holds a zero byte, so it is not JSON in UTF-8");
  std::string mended;  // the text before `copied`, with null for each number that is not finite
  std::size_t copied = 0;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (in_string && letter == '\\') ++at;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == '}' || letter == ']') --depth;
    if ((letter == '{' || letter == '[') && ++depth > deepest_nesting)
      throw std::invalid_argument(fmt::format("it is nested more than {} deep", deepest_nesting));
    if (letter != 'N' && letter != 'I' && letter != '-') continue;
    if (const std::size_t size = size_of_non_finite_number(std::string_view(text).substr(at))) {
      mended.append(text, copied, at - copied).append("null");
      copied = at + size;
      at = copied - 1;
    }
  }
  return Tree::parse(copied == 0 ? text : mended.append(text, copied));
}

const Tree& list_at(const Tree& tree, const char* key) {
  require(tree.at(key).is_array(), fmt::format("'{}' is not a list", key));
  return tree.at(key);
}

std::string_view text_at(const Tree& tree, const char* key, bool required = false) {
  if (!required && !tree.contains(key)) return {};
  const auto* text = tree.at(key).get_ptr<const std::string*>();
  if (text == nullptr) throw std::invalid_argument(fmt::format("a '{}' is not text", key));
  return *text;
}

std::string_view name_at(const Tree& tree, const char* key) {
  const std::string_view name = text_at(tree, key, true);
  if (name.empty()) throw std::invalid_argument(fmt::format("one '{}' is empty", key));
  return name;
}

void require_format(const Tree& format) {
  require(format == results_format,
          fmt::format("its format is {}, and this atomicheck-gate reads only {}", format.dump(),
                      results_format));
}

Environment read_environment(const Tree& tree) {
  auto environment = Json(tree).get<Environment>();
  require(environment.rank >= 0 && environment.rank < environment.ranks &&
              environment.ranks <= most_ranks,
          "'rank' must be below 'ranks', and that at most a million");
  return environment;
}

std::string evidence_of(const Tree& check) {
  Tree evidence = {{"counts", check.value("evidence", Histogram())}};
  if (check.contains("histograms"))
    evidence["histograms"] = check["histograms"].get<std::map<std::string, Histogram>>();
  return evidence.dump();
}

Suite suite_named(std::string_view name) {
  for (int suite = 0; suite <= static_cast<int>(Suite::planted); ++suite) {
    if (name == name_of(static_cast<Suite>(suite))) return static_cast<Suite>(suite);
  }
  throw std::invalid_argument(fmt::format("unknown suite '{}'", name));
}

void read_head(const Tree& tree, Run& run) {
  require_format(tree.at("format"));
  run.environment = read_environment(tree.at("environment"));
  tree.at("complete").get_to(run.complete);
  tree.at("partial").get_to(run.partial);
  tree.at("shard").get_to(run.shard);
  tree.at("program").get_to(run.program);
  run.strict = tree.value("strict", false);
  if (tree.contains("suite")) run.suite = suite_named(text_at(tree, "suite"));
  run.filter = text_at(tree, "filter");
  run.defect_files = tree.value("defect_files", run.defect_files);
  require(tree.value("suite_checks", Tree(0U)).is_number_unsigned(), "'suite_checks' is no count");
  run.suite_checks = tree.value("suite_checks", run.suite_checks);

  const std::string_view verdict = text_at(tree, "verdict", true);
  require(is_among(verdict, {"pass", "fail", "inconclusive", "none"}),
          fmt::format("unknown verdict '{}'", verdict));
  run.failed = verdict == "fail";
  const std::string_view reason = text_at(tree, "reason");
  if (verdict == "none" || (run.failed && !reason.empty()))
    run.no_verdict = fmt::format("no verdict: {}", reason);
}

void read_defects(const Tree& tree, Run& run) {
  if (!tree.contains("defects")) return;
  for (const Tree& defect : list_at(tree, "defects")) {
    const auto text = [&](const char* key) { return std::string(text_at(defect, key)); };
    run.defects.push_back({text("id"), text("explanation"), text("workaround"), text("link"),
                           text("types_in_words")});
  }
}

// Of a check or a row between ranks, `rank` is the one at its far end.
void need_rank(const std::string& rank, Run& run) {
  int number = 1;
  std::from_chars(rank.data(), rank.data() + rank.size(), number);
  run.ranks_on_host = std::max(run.ranks_on_host, std::clamp(number, 1, most_ranks) + 1);
}

StoredEntry read_entry(const Tree& check) {
  StoredEntry entry;
  entry.id = name_at(check, "id");
  Result& result = entry.result;
  result.outcome = outcome_named(text_at(check, "outcome", true));
  result.message = text_at(check, "message");
  result.symptom = text_at(check, "symptom");
  result.defect = text_at(check, "defect");
  result.facts = check.value("facts", result.facts);
  if (check.contains("operation")) {
    Json(check).get_to(entry.spec);
    require(entry.spec.id() == entry.id,
            fmt::format("the parts of the check '{}' do not make its id", entry.id));
    result.mechanism = mechanism_named(text_at(check, "mechanism"));
  } else {
    entry.spec = spec_from_id(entry.id);
    result.mechanism = mechanism_from_message(entry);
  }
  return entry;
}

class EntryPool {
 public:
  const StoredEntry* add(const Tree& check) {
    std::string key = check.contains("facts") ? check["facts"].dump() : "";
    for (const char* name :
         {"id", "outcome", "symptom", "defect", "operation", "mechanism", "message"})
      key.append(1, '\0').append(text_at(check, name));
    const auto [place, is_new] = entries_.try_emplace(key);
    StoredEntry& entry = place->second;
    if (is_new) {
      entry = read_entry(check);
      entry.id_number = id_numbers_.try_emplace(entry.id, id_numbers_.size()).first->second;
    }
    return &entry;
  }

 private:
  std::unordered_map<std::string, StoredEntry> entries_;
  std::unordered_map<std::string_view, std::size_t> id_numbers_;
};

void read_checks(const Tree& tree, bool detailed, EntryPool& pool, Run& run) {
  read_head(tree, run);
  read_defects(tree, run);
  run.checks.reserve(list_at(tree, "checks").size());
  for (const Tree& check : tree["checks"]) {
    const std::string& variant = run.checks.emplace_back(pool.add(check))->spec.variant;
    constexpr std::string_view between_ranks = "between_ranks/";
    if (const std::size_t at = variant.find(between_ranks); at != std::string::npos)
      need_rank(variant.substr(at + between_ranks.size()), run);
    if (detailed) run.evidence.push_back(evidence_of(check));
  }
}

// 0 if it is absent or not finite.
double number_at(const Tree& tree, const char* key) {
  return tree.contains(key) && !tree[key].is_null() ? tree[key].get<double>() : 0;
}

double rate_at(const Tree& tree, const char* key) {
  const double rate = number_at(tree, key);
  require(std::isnormal(rate) && rate > 0, "a rate is not a positive number");
  return rate;
}

void read_rows(const Tree& tree, Run& run) {
  const Tree& context = tree.at("context");
  require(context.contains("atomicheck_format"), "it is not from atomicheck-bench");
  require_format(parse_json(context["atomicheck_format"]));
  run.is_benchmark = true;
  run.program = text_at(context, "executable");
  run.environment = read_environment(parse_json(context.at("atomicheck_environment")));
  run.complete =
      !context.contains("atomicheck_complete") || text_at(context, "atomicheck_complete") == "true";
  if (!run.complete) run.no_verdict = text_at(context, "atomicheck_reason");
  if (context.contains("atomicheck_baseline_environment")) {
    run.paired_with = read_environment(parse_json(context["atomicheck_baseline_environment"]));
    parse_json(context.at("atomicheck_lost_rows")).get_to(run.lost_rows);
  }
  for (const Tree& repetition : list_at(tree, "benchmarks")) {
    const std::string_view name = name_at(repetition, "run_name");
    Measurement& row = run.rows[std::string(name.substr(0, name.find("/iterations:")))];
    if (text_at(repetition, "run_type", true) != "iteration") continue;
    if (repetition.value("error_occurred", false)) {
      row.error = fmt::format("error: {}", text_at(repetition, "error_message"));
      continue;
    }
    const double rate =
        rate_at(repetition,
                repetition.contains("bytes_per_second") ? "bytes_per_second" : "items_per_second");
    row.rates.push_back(rate);
    row.barrier_seconds.push_back(number_at(repetition, "seconds_per_meeting"));
    row.size_varied = size_varied(run.environment, RowName(std::string(name)));
    row.disturbed += number_at(repetition, "disturbed") != 0 ? 1 : 0;
    row.peer = text_at(repetition, "label");
    if (!repetition.contains("baseline_per_second")) continue;
    row.pairs.push_back({repetition.at("round"), rate, rate_at(repetition, "baseline_per_second")});
  }
  for (const auto& [name, row] : run.rows) {
    require(!row.rates.empty() || !row.error.empty(),
            "it has only aggregates, and the gate needs the repetitions");
    if (!name.starts_with("between_ranks/")) continue;
    for (const char* axis : {"source", "destination"}) need_rank(RowName(name).axis(axis), run);
  }
}

template <class Body>
auto with_path_in_errors(const std::string& path, const Body& body) {
  try {
    return body();
  } catch (const Tree::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("{}: {:.300}", path, cause.substr(cause.find("] ") + 2)));
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("{}: {:.300}", path, error.what()));
  }
}

}  // namespace

std::vector<Run> read_runs(const std::vector<std::string>& paths, std::size_t detailed) {
  const auto pool = std::make_shared<EntryPool>();
  std::vector<Run> runs;
  std::deque<std::future<std::pair<Tree, std::size_t>>> parsing;
  for (std::size_t next = 0; runs.size() < paths.size(); parsing.pop_front()) {
    for (; next < paths.size() && parsing.size() < files_at_once; ++next) {
      // Deferred where the machine allows no further thread.
      constexpr auto launch = std::launch::async | std::launch::deferred;
      parsing.push_back(std::async(launch, [&path = paths[next]] {
        const std::string text = read_file(path, largest_file);
        return std::pair(parse_json(text), std::hash<std::string>()(text));
      }));
    }
    Run& run = runs.emplace_back();
    run.path = paths[runs.size() - 1];
    run.owner_of_checks = pool;
    with_path_in_errors(run.path, [&] {
      const auto [tree, digest] = parsing.front().get();
      run.digest = digest;
      require(tree.contains("format") || tree.contains("context"), "it is not a results file");
      tree.contains("context") ? read_rows(tree, run)
                               : read_checks(tree, runs.size() <= detailed, *pool, run);
    });
  }
  return runs;
}

}  // namespace atomicheck::detail
