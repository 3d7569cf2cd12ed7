// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What users kept of each release opens whole.

#include <fstream>
#include <set>

#include "atomicheck/defects/known_defects.hpp"
#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

using std::filesystem::directory_iterator;
using std::filesystem::path;

void expect_whole_results(const path& file) {
  const Json kept = Json::parse(std::ifstream(file));
  std::set<std::string> names;
  for (const Json& one : kept.value("checks", Json::array())) names.insert(one["id"]);
  for (const Json& row : kept.value("benchmarks", Json::array())) {
    const std::string name = row["run_name"];
    names.insert(name.substr(0, name.find("/iterations:")));
  }
  const Folder folder;
  const Finished finished = run({gate, "--allow-partial", "--junit", folder / "r.xml", file});
  expect(finished, kept.value("verdict", "pass") == "pass" ? 0 : 1,
         ' ' + std::to_string(names.size()) + (kept.contains("checks") ? " check" : " benchmark"));
  for (const std::string& name : names) EXPECT_THAT(folder.read("r.xml"), HasSubstr(name + '"'));
  for (const Json& one : kept.value("checks", Json::array()))
    EXPECT_THAT(finished.output, HasSubstr(one.value("defect", "")));
}

void expect_whole_policy(const path& file) {
  const Folder folder;
  const Json failing = results({check("cuda/values/kokkos/max/long", "fail")});
  const Finished finished = run({gate, "--policy", file, folder.write("r.json", failing.dump())});
  for (const char* part : {"space openmp", "space cuda", "at the release tier", "1 waived"})
    expect(finished, 1, part);
  if (file.parent_path().filename() == "0.1.0") expect(finished, 1, "lane i386");
}

void expect_whole_defects(const path& file) {
  detail::KnownDefects defects;
  defects.add_file(file);
  detail::Environment environment;
  environment.kokkos_version = "4.4.0";
  detail::Entry entry{{"cuda", "memory", "kokkos", "fetch_add", "short", "pinned", {}},
                      "",
                      true,
                      detail::failure("race", "")};
  defects.explain(entry, environment);
  EXPECT_EQ(entry.result.defect, "old-driver-locks");
}

TEST(StoredFiles, EachOpensWhole) {
  for (const char* release : {"0.1.0", "0.2.0"}) {
    const path folder = path(ATOMICHECK_STORED_FILES) / release;
    SCOPED_TRACE(release);
    expect_whole_policy(folder / "policy.toml");
    expect_whole_defects(folder / "defects.toml");
    for (const auto& file : directory_iterator(folder)) {
      SCOPED_TRACE(file.path());
      if (file.path().extension() == ".json") expect_whole_results(file);
    }
  }
}

TEST(StoredFiles, ResultsServeAsABaseline) {
  for (const std::string name : {"/0.1.0/results.json", "/0.2.0/user_type.json"}) {
    const Json kept = Json::parse(std::ifstream(ATOMICHECK_STORED_FILES + name));
    Json later = kept;
    later["checks"].erase(1);
    expect_gate({{later}, {kept}}, 1, "lost check (1)");
  }
}

}  // namespace
}  // namespace atomicheck::testing
