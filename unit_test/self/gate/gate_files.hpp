// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Results files as the tests of the gate make them up.

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "atomicheck/output/json.hpp"
#include "unit_test/self/program.hpp"

namespace atomicheck::testing {

using detail::Json;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

inline const std::string gate = program("atomicheck-gate");
inline const std::string other = "openmp/values/kokkos/min/long";

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

inline Json with(Json file, const char* pointer, const Json& value) {
  file[Json::json_pointer(pointer)] = value;
  return file;
}

inline detail::Environment some_environment() {
  detail::Environment environment;
  environment.host = "node";
  environment.cpu = "cpu";
  environment.tier = "release";
  return environment;
}

inline Json check(const std::string& id, const std::string& outcome,
                  const std::string& message = {}) {
  return {{"id", id}, {"outcome", outcome}, {"message", message}};
}

inline Json known_defect(const std::string& id, const std::string& defect,
                         const std::string& symptom) {
  return with(with(check(id, "known-defect"), "/defect", defect), "/symptom", symptom);
}

inline Json lost_update(const std::string& id, const std::string& symptom = "race") {
  return with(check(id, "fail", "lost an update"), "/symptom", symptom);
}

inline const Json passing = check("openmp/values/kokkos/add/int", "pass");

inline Json results(const std::vector<Json>& checks,
                    const detail::Environment& environment = some_environment()) {
  return {{"format", 1},
          {"complete", true},
          {"verdict", "pass"},
          {"reason", ""},
          {"partial", false},
          {"shard", false},
          {"program", "atomicheck"},
          {"suite", "full"},
          {"environment", environment},
          {"checks", checks}};
}

// Without the keys that came after version 0.1.
inline Json of_first_version(Json file) {
  for (const char* key : {"suite", "suite_checks", "defect_files"}) file.erase(key);
  for (const char* key : {"job", "ranks_known"}) file["environment"].erase(key);
  return file;
}

// Eleven repetitions of each row, within 5% of its rate. Every row's peer is "peer".
inline Json benchmarks(const std::map<std::string, double>& rates,
                       const detail::Environment& environment = some_environment()) {
  Json rows = Json::array();
  for (const auto& [name, rate] : rates) {
    for (int i = -5; i <= 5; ++i) {
      rows.push_back({{"run_name", name + "/iterations:1/manual_time"},
                      {"run_type", "iteration"},
                      {"items_per_second", rate * (1 + i / 100.0)},
                      {"label", "peer"}});
    }
  }
  return {{"context",
           {{"atomicheck_format", "1"}, {"atomicheck_environment", Json(environment).dump()}}},
          {"benchmarks", rows}};
}

inline std::string waiver_of(const std::string& checks) {
  return "[[waiver]]\nchecks = '" + checks + "'\nreason = 'r'\nexpires = 2999-01-01\n";
}

// For r.html, r.xml and r.md.
inline std::vector<std::string> report_flags(const Folder& folder) {
  return {"--html", folder / "r.html", "--junit", folder / "r.xml",
          "--markdown=" + folder / "r.md"};
}

struct GateCall {
  std::vector<Json> current;
  std::vector<Json> baseline = {};
  std::string policy = {};
  std::vector<std::string> flags = {};

  Finished run_in(const Folder& folder = {}) const {
    std::vector<std::string> command{gate};
    if (!policy.empty()) command.push_back("--policy=" + folder.write("policy.toml", policy));
    command.insert(command.end(), flags.begin(), flags.end());
    int number = 0;
    const auto write = [&](const Json& file) {
      return folder.write(std::to_string(number++) + ".json", file.dump());
    };
    for (const Json& file : baseline) command.insert(command.end(), {"--baseline", write(file)});
    command.emplace_back("--");
    for (const Json& file : current) command.push_back(write(file));
    return run(command);
  }
};

inline void expect(const Finished& finished, int code, const std::string& text) {
  EXPECT_EQ(finished.code, code) << finished.output;
  EXPECT_THAT(finished.output, HasSubstr(text));
}

inline void expect_gate(const GateCall& call, int code, const std::string& text) {
  expect(call.run_in(), code, text);
}

}  // namespace atomicheck::testing
