// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/defects/known_defects.hpp"
#include "atomicheck/reader/older_files.hpp"

#include <gmock/gmock.h>

#include "atomicheck/output/summary.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"
#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::detail {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::string head =
    "[[defect]]\nid = 'd'\nexplanation = 'größer'\nworkaround = 'w'\n[[defect.where]]\n";
const std::string where = head + "checks = 'cuda/values/.*'\nsymptoms = ['crash']\n";

struct Circumstances {
  std::string id = "cuda/values/kokkos/min/long";
  std::string symptom = "crash";
  std::string version = "4.5.1";
  std::string emulator = {};
  std::string gpu_emulator = {};
};

Result explained(const std::string& toml, const Circumstances& circumstances = {}) {
  KnownDefects defects;
  defects.add(toml, "site.toml");
  Environment environment;
  environment.kokkos_version = circumstances.version;
  environment.emulator = circumstances.emulator;
  environment.gpu_emulator = circumstances.gpu_emulator;
  environment.architecture = "x86_64";
  environment.compiler = "NVIDIA";
  environment.kokkos_options = "LIBDL;COMPLEX_ALIGN";
  environment.kokkos_arch = "ZEN3;HOPPER90";
  Entry entry{
      spec_from_id(circumstances.id), "min", false,
      circumstances.symptom.empty() ? Result(Outcome::pass) : failure(circumstances.symptom, "")};
  defects.explain(entry, environment);
  return entry.result;
}

TEST(KnownDefects, EveryConditionNarrows) {
  using Condition = std::pair<std::string, bool>;
  for (const auto& [condition, holds] : std::vector<Condition>{
           {"", true},
           {"kokkos_from = '4.5.01'", true},
           {"kokkos_from = '4.10'", false},
           {"kokkos_before = '4.5.2'", true},
           {"kokkos_before = '4.5.1'", false},
           {"spaces = ['hip', 'cuda']", true},
           {"spaces = 'openmp'", false},
           {"architectures = ['i386']", false},
           {"compilers = ['GNU']", false},
           {"kokkos_arch = 'HOPPER.*'", true},
           {"kokkos_arch = 'HOPPER'", false},
           {"with_options = ['COMPLEX_ALIGN', 'LIBDL']", true},
           {"with_options = ['COMPLEX_ALIGN', 'DEBUG']", false},
           {"without_options = ['DEBUG']", true},
           {"without_options = ['DEBUG', 'LIBDL']", false},
       }) {
    EXPECT_EQ(explained(where + condition).outcome, holds ? Outcome::known_defect : Outcome::fail)
        << condition;
  }
  EXPECT_EQ(explained(where, {.symptom = "wrong-value"}).outcome, Outcome::fail);
  EXPECT_EQ(explained(where, {.id = "x/cuda/values/kokkos/min/long"}).outcome, Outcome::fail);
}

TEST(KnownDefects, AnEmulatorsFaultExcusesOnlyWhatItRan) {
  const std::string any = head + "checks = '.*'\nsymptoms = ['crash']\n";
  const std::string of_gpu = any + "emulator = 'rocjitsu'";
  const std::string on_host = "openmp/values/kokkos/min/long";
  EXPECT_EQ(explained(of_gpu, {.gpu_emulator = "rocjitsu"}).outcome, Outcome::known_defect);
  EXPECT_EQ(explained(of_gpu).outcome, Outcome::fail);
  EXPECT_EQ(explained(of_gpu, {.id = on_host, .gpu_emulator = "rocjitsu"}).outcome, Outcome::fail);
  const Circumstances qemu{.id = on_host, .emulator = "/usr/bin/qemu-aarch64 -cpu max"};
  EXPECT_EQ(explained(of_gpu, qemu).outcome, Outcome::fail);
  EXPECT_EQ(explained(any + "emulator = 'qemu-aarch64'", qemu).outcome, Outcome::known_defect);
}

TEST(KnownDefects, OneThatWasOnlyReadInTheSourceSaysSo) {
  EXPECT_THAT(explained(where + "from_source = true").message, HasSubstr("had not been seen"));
  EXPECT_THAT(explained(where).message, ::testing::Not(HasSubstr("had not been seen")));
}

TEST(KnownDefects, AFailureSaysIfOnlyItsSymptomIsNotListed) {
  EXPECT_EQ(explained(where, {.symptom = "hang"}).message,
            "\nThe defect d covers this check, but not the symptom hang.");
  EXPECT_EQ(explained(where + "spaces = 'openmp'", {.symptom = "hang"}).message, "");
}

TEST(KnownDefects, ADefectThatIsGoneIsNotedAndPasses) {
  const Result result = explained(where, {.symptom = ""});
  EXPECT_EQ(result.outcome, Outcome::pass);
  EXPECT_EQ(result.defect, "d");
}

TEST(KnownDefects, ReadsFilesAsPeopleSaveThem) {
  const std::string saved =
      "\xEF\xBB\xBF# größer\r\n" + testing::replaced(where, "\n", "  # x\r\n");
  EXPECT_EQ(explained(saved).outcome, Outcome::known_defect);
  EXPECT_EQ(explained("").outcome, Outcome::fail);
}

TEST(KnownDefects, BadFilesNameTheLineAndTheCause) {
  using Bad = std::pair<std::string, std::string>;
  for (const Bad& bad : std::vector<Bad>{
           {where + "space = ['cuda']", "site.toml:8: unknown key 'space'"},
           {where + "kokkos_from = 4.5", "site.toml:8: 'kokkos_from' must be text"},
           {where + "kokkos_from = 'four'", "must be a version"},
           {where + "spaces = []", "'spaces' is empty"},
           {head + "checks = '.*'", "'symptoms' is missing"},
           {head + "checks = '('\nsymptoms = 'crash'",
            "site.toml:6: '(' is not a regular expression"},
           {where + where, "a defect 'd' is already listed"},
           {where + "spaces = ['cu", "site.toml:8:"},
           {"[defect]\nid = 'd'", "write 'defect' as [[defect]]"},
           {"format = 2", "reads only format = 1"},
           {"a = " + std::string(100000, '['), "site.toml:1:"},
       }) {
    EXPECT_THAT([&] { explained(bad.first); }, ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
}

TEST(KnownDefects, APatternThatBacktracksIsAnswered) {
  const std::string list = head + R"(checks = '(\w+/?)+/double')" + "\nsymptoms = 'crash'";
  EXPECT_EQ(explained(list, {.id = "cuda/contention/kokkos/fetch_add/long_double"}).outcome,
            Outcome::fail);
  EXPECT_EQ(explained(list, {.id = "cuda/contention/kokkos/fetch_add/double"}).outcome,
            Outcome::known_defect);
}

TEST(KnownDefects, AListMayHaveManyCountedRepeats) {
  std::string list = where;
  for (int i = 0; i < 1000; ++i) list += "[[defect.where]]\nchecks = 'a{2}'\nsymptoms = 'crash'\n";
  EXPECT_EQ(explained(list).outcome, Outcome::known_defect);
}

TEST(KnownDefects, RefusesAHugeFile) {
  const testing::Folder folder;
  const std::string path = folder.write("huge.toml", std::string(2 << 20, '\n'));
  EXPECT_THAT([&] { KnownDefects().add_file(path); },
              ThrowsMessage<InputError>(HasSubstr("limit of 1 MiB")));
}

TEST(KnownDefects, TheBuiltInListFollowsKokkosThroughItsVersions) {
  struct Case {
    std::string id;
    std::string symptom;
    std::string build;  // as both Kokkos_ARCH and Kokkos_OPTIONS
    Names versions;     // in which it is a known defect
  };
  const Names all{"4.1.0", "4.4.0", "4.7.1", "5.0.2", "5.1.0", "5.2.2"};
  const Names with_128_bits{"5.0.2", "5.1.0"};
  const KnownDefects defects = KnownDefects::built_in();
  for (const Case& one : std::vector<Case>{
           {"cuda/values/kokkos/fetch_add/byte4/least_aligned", "crash", "", all},
           {"cuda/values/kokkos/exchange/float2/least_aligned", "crash", "", all},
           {"cuda/values/kokkos/exchange/double2/least_aligned", "crash", "HOPPER90",
            with_128_bits},
           {"cuda/values/desul/compare_exchange_strong/complex_double", "reports-by-value",
            "HOPPER90", with_128_bits},
           {"cuda/call_sites/kokkos/add/complex_double/stack", "hang", "BLACKWELL100",
            with_128_bits},
           {"cuda/call_sites/kokkos/add/complex_double/stack", "hang", "AMPERE80", {}},
           {"cuda/values/kokkos/compare_exchange/float2", "compares-by-value", "", {}},
           {"sycl/values/kokkos/compare_exchange/half", "compares-by-value", "", all},
           {"hip/contention/kokkos/fetch_add/char",
            "race-between-operations",
            "",
            {"4.4.0", "4.7.1"}},
           {"openmp/contention/kokkos/fetch_add/short",
            "race-between-operations",
            "",
            {"4.1.0", "4.4.0", "4.7.1", "5.0.2"}},
           {"openmp/values/view/mod/int", "computes-xor", "", {"4.1.0", "4.4.0"}},
           {"openmp/values/view/mod/int", "computes-xor", "IMPL_VIEW_LEGACY", all},
       }) {
    Names excused;
    for (const std::string& version : all) {
      Environment environment;
      environment.kokkos_version = version;
      environment.kokkos_arch = environment.kokkos_options = one.build;
      Entry entry{spec_from_id(one.id), "", false, failure(one.symptom, "")};
      defects.explain(entry, environment);
      if (entry.result.outcome == Outcome::known_defect) excused.push_back(version);
    }
    EXPECT_EQ(excused, one.versions) << one.id << ' ' << one.build;
  }
}

TEST(KnownDefects, BothVerdictsSayThatALaterKokkosIsNotCovered) {
  using Case = std::pair<std::string, bool>;
  for (const auto& [version, is_covered] : std::vector<Case>{{"4.7.1", true},
                                                             {"5.2.7", true},
                                                             {"5.2.99", false},
                                                             {"5.3.0", false},
                                                             {"5.10.0", false},
                                                             {"6.0.0", false}}) {
    Report report;
    report.environment.kokkos_version = version;
    const Json file =
        testing::with(testing::results({testing::passing}), "/environment/kokkos_version", version);
    const testing::Finished gate = testing::GateCall{{file}}.run_in();
    EXPECT_EQ(gate.code, 0) << gate.output;
    for (const std::string& text : {verdict_text(report), gate.output}) {
      EXPECT_EQ(text.find("do not cover Kokkos " + version) == std::string::npos, is_covered)
          << text;
    }
  }
}

TEST(KnownDefects, TheBuiltInListExcusesNoUnexplainedWrongValue) {
  const KnownDefects defects = KnownDefects::built_in();
  ASSERT_FALSE(defects.all().empty());
  for (const Defect& defect : defects.all()) {
    for (const Occurrence& occurrence : defect.occurrences) {
      EXPECT_THAT(occurrence.symptoms, ::testing::Not(::testing::Contains("wrong-value")))
          << defect.id;
    }
  }
}

}  // namespace
}  // namespace atomicheck::detail
