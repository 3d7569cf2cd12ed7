// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// usage: atomicheck-expect-caught PROGRAM FAMILY [FAULTS_THAT_MAY_HANG_OR_CRASH...]
// Runs one family of a program with planted faults. Each check must fail, unless its subject is
// `none`. Exits 77, which ctest shows as skipped, if some only lacked a race to show in.

#include <iostream>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "unit_test/self/program.hpp"

namespace atomicheck::testing {
namespace {

// A busy machine may keep threads apart, so a fault that survives a run gets further ones.
constexpr int attempts = 8;
constexpr int exit_skipped = 77;
constexpr bool is_sycl = std::string_view(ATOMICHECK_DEFAULT_SPACE) == "sycl";
// An emulator or a SYCL runtime needs more, and only the program can tell how much.
constexpr bool has_short_timeout = !is_sycl && std::string_view(ATOMICHECK_DEFAULT_SPACE) != "hip";

class Tally {
 public:
  explicit Tally(std::set<std::string> may_be_fatal) : may_be_fatal_(std::move(may_be_fatal)) {}

  void add(const nlohmann::json& check) {
    std::string id = check.at("id");
    id[id.find('/', id.find('/') + 1)] = '.';  // as GoogleTest names it
    const std::string outcome = check.at("outcome");
    const std::string fault = check.at("subject");
    if (fault == "none") {
      if (outcome == "fail") complain("a false alarm: " + check.dump());
      return;
    }
    checks_of_fault_[fault].insert(id);
    if (outcome != "fail") {
      // Only a lack of evidence excuses a survivor, and only if it never had any.
      // SYCL's devices differ too much in their memory for each to run every check.
      const bool cannot_run = is_sycl && outcome == "skipped";
      survivors_[id] |= outcome != "inconclusive" && outcome != "unexposed" && !cannot_run;
      return;
    }
    survivors_.erase(id);
    const bool was_fatal = check.at("symptom") == "hang" || check.at("symptom") == "crash";
    if (was_fatal && !may_be_fatal_.contains(fault) && !may_be_fatal_.contains("any")) {
      complain("caught only by accident: " + check.dump());
    }
  }

  void complain(const std::string& text) {
    std::cout << text << '\n';
    failed_ = true;
  }

  // As a filter; empty if there are none.
  std::string survivors() const {
    std::string filter;
    for (const auto& [id, had_evidence] : survivors_) filter += id + ':';
    return filter;
  }

  int conclude() {
    std::size_t checks = 0;
    for (const auto& [fault, ids] : checks_of_fault_) checks += ids.size();
    if (checks == 0) complain("no fault is planted");
    for (const auto& [id, had_evidence] : survivors_) {
      if (had_evidence) complain(id + " survived");
      if (!had_evidence) std::cout << id << " had no chance to show\n";
    }
    std::cout << checks_of_fault_.size() << " distinct faults in " << checks << " checks, of which "
              << checks - survivors_.size() << " caught theirs\n";
    return failed_ ? 1 : survivors_.empty() ? 0 : exit_skipped;
  }

 private:
  std::set<std::string> may_be_fatal_;
  std::map<std::string, std::set<std::string>> checks_of_fault_;
  std::map<std::string, bool> survivors_;  // and whether a run of each had evidence
  bool failed_ = false;
};

int expect_caught(const std::vector<std::string>& words) {
  Tally tally({words.begin() + 2, words.end()});
  const Folder folder;
  for (int seed = 1; seed <= attempts && (seed == 1 || !tally.survivors().empty()); ++seed) {
    std::vector<std::string> command{words[0],
                                     "--json",
                                     folder / "r.json",
                                     "--filter",
                                     "^\\w+/" + words[1] + '/',
                                     "--seed",
                                     std::to_string(seed),
                                     "--gtest_filter=" + (seed == 1 ? "*" : tally.survivors())};
    if (has_short_timeout) command.emplace_back("--timeout=5");
    run(command);
    const nlohmann::json results = folder.json("r.json");
    if (results.at("complete") != true) tally.complain("a run was incomplete");
    for (const nlohmann::json& check : results.at("checks")) tally.add(check);
  }
  return tally.conclude();
}

}  // namespace
}  // namespace atomicheck::testing

int main(int argc, char** argv) try {
  return argc < 3 ? 2 : atomicheck::testing::expect_caught({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
