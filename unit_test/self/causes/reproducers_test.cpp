// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reproducer/reproducers.hpp"
#include "atomicheck/reader/older_files.hpp"

#include <gmock/gmock.h>

#include <iostream>

#include "atomicheck/reproducer/source.hpp"
#include "unit_test/self/causes/reproducer_builds.hpp"

namespace atomicheck::testing {
namespace {

using ::testing::HasSubstr;

detail::Entry entry_that_failed(const std::string& id, const std::string& symptom) {
  return {detail::spec_from_id(ATOMICHECK_DEFAULT_SPACE "/" + id), "", true,
          detail::failure(symptom, "")};
}

// Every Kokkos makes 8 of 5 + 3, and so is at fault where 9 is said to be right.
TEST(Reproducers, BuildByTheirOwnProjectAndSayWhatIsRight) {
  detail::Report report;
  report.entries = {entry_that_failed("values/kokkos/fetch_add/char", "wrong-value")};
  report.entries[0].result.facts = {
      {"cell", "05 5"}, {"operand", "03 3"}, {"expected", "00 0"}, {"right_cell", "09 9"}};
  report.environment.kokkos_version = "9.8.7";
  report.environment.compiler_flags = R"(-O1 -DUNUSED="\"a b\"")";
  const Folder folder;
  write_reproducers(folder / ".", report);
  write_reproducers(folder / ".", report);
  EXPECT_THAT(folder.read("cause-1-fetch_add.2/README.md"), HasSubstr("9.8.7"));

  build_project(folder / "cause-1-fetch_add");
  EXPECT_THAT(folder.read("cause-1-fetch_add/build/CMakeCache.txt"),
              HasSubstr(report.environment.compiler_flags));
  const Finished finished = run({folder / "cause-1-fetch_add/build/reproducer"});
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.output, HasSubstr("got   cell 8, bytes 08\nright cell 9, bytes 09\n"));
}

// The kinds of program that no switched fault leads to.
TEST(FaultyKokkos, OtherKindsOfReproducerPassOnTheSoundOne) {
  const Folder folder;
  std::vector<std::string> sources;
  for (const char* id :
       {"ordering/litmus/message_passing/int/store_load_fence",
        "ordering/litmus/message_passing/int/release_acquire",
        "ordering/litmus/store_buffering/int/seq_cst",
        "ordering/desul/fetch_add/int/acq_rel/device", "containers/kokkos/unordered_map/int/race",
        "containers/kokkos/memory_pool/int/race",
        "patterns/kokkos/scatter_view_product/double/duplicated",
        "contention/kokkos/fetch_add/padded", "tearing/view/assign/double9"}) {
    const std::string source = reproducer_source(entry_that_failed(id, "hang"), id);
    ASSERT_FALSE(source.empty()) << id;
    sources.push_back(folder.write(std::to_string(sources.size()) + ".cpp", source));
  }
  for (const std::string& reproducer : build_together(folder, sources)) {
    const Finished finished = run({reproducer, "0.5"});
    EXPECT_EQ(finished.code, 0) << reproducer << '\n' << finished.output;
  }
}

TEST(FaultyKokkos, EachKnownDefectThatShowsIsReproduced) {
  const Folder folder;
  run({program("atomicheck"), "--reproducers", folder / "defects"});
  std::vector<std::string> sources;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "defects")) {
    EXPECT_TRUE(std::filesystem::exists(entry.path() / "README.md")) << entry;
    if (std::filesystem::exists(entry.path() / "reproducer.cpp")) {
      sources.push_back(entry.path() / "reproducer.cpp");
    } else {
      std::cout << entry.path().filename() << " has no program\n";
    }
  }
  ASSERT_FALSE(sources.empty());
  // On the unchanged Kokkos, where they showed. Some depend on what the compiler sees.
  const std::vector<std::string> reproducers = build_together(folder, sources, "");
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Finished finished = run({reproducers[i]});
    EXPECT_EQ(finished.code, 1) << sources[i] << '\n' << finished.output;
  }
  std::cout << sources.size() << " known defects have a program\n";
}

}  // namespace
}  // namespace atomicheck::testing
