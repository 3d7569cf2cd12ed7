// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Switches faults on in a copy of Kokkos's headers, and tests their causes and reproducers.

#include <gmock/gmock.h>

#include <algorithm>
#include <iostream>
#include <list>
#include <map>
#include <set>

#include "atomicheck/model/random.hpp"
#include "atomicheck/support/text.hpp"
#include "unit_test/self/causes/reproducer_builds.hpp"

namespace atomicheck::testing {
namespace {

using detail::Names;

struct Fault {
  std::string name;            // as switched_faults.hpp reads it
  std::string checks = {};     // where the fault is not in one call: the checks to run,
  std::string composite = {};  // and what its cause must name

  std::string part(int index) const { return detail::split_at(':', name).at(index); }
  std::string layer() const { return part(0); }
  std::string kind() const { return part(3); }
  std::string operation() const {
    std::string call = part(1);
    if (call.starts_with("fetch_")) call.erase(0, 6);
    return call.substr(0, call.find("_fetch"));
  }
  std::string type() const {
    static const std::map<std::string, std::string> types{{"narrow", "char"},
                                                          {"integers", "int"},
                                                          {"floating", "double"},
                                                          {"compound", "complex_double"}};
    return types.at(part(2));
  }
};

using Faults = std::vector<Fault>;

// clang-format off
Faults faults_in_calls() {
  return {
      {"kokkos:mul:integers:racy"}, {"kokkos:add:floating:racy"}, {"kokkos:sub:compound:racy"},
      {"kokkos:div:floating:racy"}, {"kokkos:max:floating:racy"}, {"kokkos:min:integers:racy"},
      {"kokkos:or:integers:racy"}, {"kokkos:and:integers:racy"}, {"kokkos:fetch_xor:integers:racy"},
      {"kokkos:exchange:integers:racy"}, {"kokkos:compare_exchange:integers:racy"},
      {"view:add:integers:racy"}, {"desul:dec:integers:racy"}, {"kokkos:nand:integers:own_lock"},
      {"kokkos:load:compound:torn"}, {"kokkos:store:compound:torn"}, {"kokkos:exchange:compound:torn"},
      {"kokkos:or:narrow:widened"}, {"kokkos:mod:integers:flips_a_bit"},
      {"kokkos:add:compound:flips_a_bit"}, {"kokkos:exchange:floating:flips_a_bit"},
      {"view:mul:floating:flips_a_bit"}, {"desul:lshift:integers:flips_a_bit"},
      {"kokkos:store:integers:stores_nothing"}, {"kokkos:inc:narrow:stores_nothing"}};
}

Faults other_faults() {
  return {
      {"kokkos:rshift_fetch:integers:hangs"}, {"kokkos:div:narrow:crashes"},
      {"kokkos:memory_fence:all:dropped", "litmus/store_buffering/.*across", "Kokkos's fences"},
      {"bitset:set:all:racy", "/bitset/|kokkos/fetch_or/int$", "Bitset"},
      {"scatter_view:add:all:racy", "patterns/kokkos/scatter_view_sum|kokkos/add/double$", "ScatterView"},
      {"scatter_view:max:all:stores_nothing", "patterns/kokkos/scatter_view_max", "ScatterView"}};
}
// clang-format on

// The faulty operations and some innocent ones, on the faulty types and an innocent one.
std::string filter_for(const Faults& faults) {
  if (!faults[0].checks.empty()) return faults[0].checks;
  std::string operations = "add|load|store|exchange|compare_exchange";
  std::string types = "int";
  for (const Fault& fault : faults) {
    operations += '|' + fault.operation();
    types += '|' + fault.type();
  }
  return "/(values|contention|tearing|neighbours)/(kokkos|view)/(fetch_|pre_)?(" + operations +
         ")(_fetch|_assign)?/(" + types + ")$";
}

bool is_cause_of(const Fault& fault, const nlohmann::json& cause) {
  Names operations = cause.at("operations");
  if (!fault.composite.empty()) return operations == Names{fault.composite};
  // An operation with a lock of its own fails only together with another.
  if (fault.kind() == "own_lock") std::erase(operations, "exchange");
  const bool says_crash = cause.at("summary").get<std::string>().find("crash") != std::string::npos;
  // The filter has none of desul's own checks.
  return operations == Names{fault.operation()} && cause.at("types") == Names{fault.type()} &&
         says_crash == (fault.kind() == "crashes") &&
         cause.at("layer") == (fault.layer() == "desul" ? "kokkos" : fault.layer());
}

// Leaves the reproducers in the folder.
void expect_their_causes(const Faults& faults, const Folder& folder) {
  std::string planted = "PLANTED=";
  for (const Fault& fault : faults) planted += fault.name + ',';
  const Finished finished =
      run({planted, program("atomicheck-faulty"), "--filter", filter_for(faults), "--timeout",
           faults[0].kind() == "hangs" ? "2" : "30", "--json", folder / "results.json",
           "--reproducers", folder / "reproducers"});
  SCOPED_TRACE(planted + '\n' + finished.output);
  EXPECT_EQ(finished.code, 1);
  EXPECT_LE(std::count(finished.output.begin(), finished.output.end(), '\n'), 100);
  const nlohmann::json causes = folder.json("results.json").at("causes");
  EXPECT_EQ(causes.size(), faults.size());
  for (const Fault& fault : faults) {
    EXPECT_TRUE(std::any_of(causes.begin(), causes.end(),
                            [&](const auto& cause) { return is_cause_of(fault, cause); }));
  }
  for (const auto& cause : causes) std::cout << planted << ' ' << cause.at("summary") << '\n';
}

int times_shown_of_ten(const Fault& fault, const std::string& reproducer) {
  std::list<Running> runs;
  int shown = 0;
  for (int i = 0; i < 10; ++i) {
    runs.emplace_back(Names{"PLANTED=" + fault.name, reproducer});
    // A hang takes its time and no core.
    if (fault.kind() == "hangs" && i < 9) continue;
    for (Running& running : runs) shown += running.finish().code == 1 ? 1 : 0;
    runs.clear();
  }
  return shown;
}

std::string reproducer_of_first_cause(const Folder& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder / "reproducers")) {
    if (entry.path().filename().string().starts_with("cause-1-"))
      return entry.path() / "reproducer.cpp";
  }
  return {};
}

TEST(FaultyKokkos, EachFaultIsOneCauseWithAReproducer) {
  Faults faults = faults_in_calls();
  for (const Fault& fault : other_faults()) faults.push_back(fault);
  std::list<Folder> folders;
  Faults found;
  Names sources;
  for (const Fault& fault : faults) {
    expect_their_causes({fault}, folders.emplace_back());
    const std::string source = reproducer_of_first_cause(folders.back());
    EXPECT_TRUE(std::filesystem::exists(source)) << fault.name;
    if (!std::filesystem::exists(source)) continue;
    found.push_back(fault);
    sources.push_back(source);
  }

  const Names reproducers = build_together(folders.emplace_back(), sources);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const int shown = times_shown_of_ten(found[i], reproducers[i]);
    std::cout << found[i].name << " shows in " << shown << " of 10 runs\n";
    EXPECT_GE(shown, 9) << found[i].name;
    const Finished sound = run({reproducers[i], "0.5"});
    EXPECT_EQ(sound.code, 0) << found[i].name << '\n' << sound.output;
  }
}

// The atomic Views, AtomicRef and mdspan are checked on unsigned, and most containers count in it.
TEST(FaultyKokkos, AFaultInDesulIsOneCauseWhateverShowsIt) {
  for (const std::string operation : {"max", "min", "mul", "xor", "lshift", "sub", "and"}) {
    const Folder folder;
    const Finished finished =
        run({"PLANTED=desul:" + operation + ":unsigned:flips_a_bit", program("atomicheck-faulty"),
             "--tier", "smoke", "--timeout", "5", "--json", folder / "results.json"});
    const nlohmann::json causes = folder.json("results.json").at("causes");
    ASSERT_EQ(causes.size(), 1U) << finished.output;
    EXPECT_EQ(causes[0].at("operations"), Names{operation});
    EXPECT_NE(causes[0].at("checks").dump().find("/atomic_ref/"), std::string::npos) << operation;
  }
}

// Faults of one operation, or of two that Kokkos builds alike, may well be one.
bool are_unrelated(const Fault& a, const Fault& b) {
  using Set = std::set<std::string>;
  const Set both{a.operation(), b.operation()};
  return both.size() == 2 && both != Set{"min", "max"} && both != Set{"add", "inc"} &&
         both != Set{"sub", "dec"};
}

TEST(FaultyKokkos, TwoFaultsAreTwoCauses) {
  const Faults faults = faults_in_calls();
  detail::Random random(1);
  const auto draw = [&] { return faults.at(random.below(static_cast<int>(faults.size()))); };
  for (int pairs = 0; pairs < 10;) {
    const Faults pair{draw(), draw()};
    if (!are_unrelated(pair[0], pair[1])) continue;
    expect_their_causes(pair, Folder());
    ++pairs;
  }
}

}  // namespace
}  // namespace atomicheck::testing
