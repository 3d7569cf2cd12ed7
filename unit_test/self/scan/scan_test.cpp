// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <chrono>
#include <thread>

#include "unit_test/self/scan/scan_fixture.hpp"

namespace atomicheck::testing {
namespace {

TEST_F(Scan, GivesTheAtomicsOfAStrippedFunctionToItsCaller) {
  const std::string source = "[[gnu::noinline]] static " + loop +
                             " void step(long* c, long x) { tally(c, x); tally(c + 1, x); }";
  EXPECT_THAT(scan({compile("a.so", source, {"-shared", "-s"})}).output,
              ::testing::ContainsRegex("^step [^\n]*\n  cas-loop  add, 64 bits"));
}

TEST_F(Scan, ReadsAHugeFunctionInPartsAndKeepsItsName) {
  const std::string source = R"(void tally(int* narrow, long* wide, long x) {
    __atomic_fetch_add(narrow, x, __ATOMIC_RELAXED);
    asm volatile(".rept 150000; nop; .endr; ret" ::: "memory");
    __atomic_fetch_add(wide, x, __ATOMIC_RELAXED); })";
  EXPECT_THAT(scan({compile("a.so", source)}).output,
              AllOf(::testing::StartsWith("tally "), HasSubstr("add, 32 bits"),
                    HasSubstr("add, 64 bits"), HasSubstr("0 cas-loop, 1 native")));
}

TEST_F(Scan, ReadsObjectFilesAndArchives) {
  const std::string object = compile("a.o", loop, {"-c"});
  ASSERT_EQ(run({"ar", "rcs", folder / "liba.a", object}).code, 0);
  for (const std::string& file : {object, folder / "liba.a"})
    EXPECT_THAT(scan({file}).output, HasSubstr("0 lock, 1 cas-loop, 0 native"));
}

TEST_F(Scan, ReadsThinArchivesAndNamesAMemberThatIsGone) {
  ASSERT_EQ(run({"ar", "rcsT", folder / "liba.a", compile("a.o", loop, {"-c"}),
                 compile("b.o", native, {"-c", "-Dtally=other"})})
                .code,
            0);
  EXPECT_THAT(scan({folder / "liba.a"}).output, HasSubstr("0 lock, 1 cas-loop, 1 native"));
  std::filesystem::remove(folder / "b.o");
  expect(scan({folder / "liba.a"}), 2, "b.o is gone");
}

TEST_F(Scan, RefusesASplitDebugFileAndTakesNamesFromIt) {
  const std::string app = compile(
      "app", "[[gnu::noinline]] " + loop + " int main(int n, char** v) { tally((long*)v, n); }",
      {"-g"});
  const std::string debug = folder / "app.debug";
  ASSERT_EQ(run({"objcopy", "--only-keep-debug", app, debug}).code, 0);
  ASSERT_EQ(run({"objcopy", "--strip-all", "--add-gnu-debuglink=" + debug, app}).code, 0);
  expect(scan({debug, "--json", folder / "r.json"}), 2, "holds only debugging information");
  EXPECT_THAT(folder.read("r.json"), HasSubstr("holds only debugging information"));
  EXPECT_THAT(scan({app}).output, ContainsRegex("^tally [^\n]*\n  cas-loop [^\n]*source.cpp:1\n"));
}

TEST_F(Scan, LeavesNothingWhenItIsStopped) {
  ASSERT_EQ(run({"ar", "rcs", folder / "liba.a", compile("a.o", loop, {"-c"})}).code, 0);
  for (const std::string signal : {"TERM", "KILL"}) {
    const Folder temporary;
    const Finished stopped =
        run({"TMPDIR=" + temporary / "", path_with("objdump", "kill -" + signal + " $PPID"),
             program("atomicheck-scan"), folder / "liba.a", "--json", folder / "r.json"});
    if (signal == "TERM") {
      EXPECT_THAT(stopped.output, HasSubstr("stopped by a time limit"));
    }
    for (int wait = 0;
         signal == "KILL" && wait < 6000 && !std::filesystem::is_empty(temporary / ""); ++wait)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_TRUE(std::filesystem::is_empty(temporary / "")) << signal;
    expect(run({program("atomicheck-gate"), folder / "r.json"}), 1, "stopped before its end");
  }
}

TEST_F(Scan, DoesNotTrustADisassemblerThatPrintsNothing) {
  expect(run({path_with("objdump", "true"), program("atomicheck-scan"), compile("a.so", native)}),
         3, "objdump printed no instruction");
}

TEST_F(Scan, ListsTheUsersKernelsFirstAndEachTemplateOnce) {
  const std::string source = "namespace Kokkos { " + loop + R"( }
    template <int n> void push(long* cell) { __atomic_fetch_add(cell, n, __ATOMIC_RELAXED); }
    template void push<2>(long*); template void push<3>(long*);)";
  EXPECT_THAT(scan({compile("a.so", source)}).output,
              ContainsRegex("^push<...> [^\n]*2 instantiations.\n  native [^\n]*\n\n"
                            "In the kernels of Kokkos[^\n]*\nKokkos::tally "));
}

TEST_F(Scan, SaysOnceThatALoopCostsEvenOneCore) {
  const std::string output = scan({compile("a.so", loop + "namespace b { " + loop + " }")}).output;
  EXPECT_THAT(output, AllOf(HasSubstr("2 cas-loop"), HasSubstr("even on one core")));
  EXPECT_EQ(output.find("even on one core"), output.rfind("even on one core"));
}

// As g++ leaves Kokkos 4 at -O1.
TEST_F(Scan, TellsReferenceCountsFromUpdatesThatCallTheSameFunction) {
  const std::string kokkos = R"(namespace Kokkos {
    template <class T> [[gnu::noinline]] void atomic_add(T* cell, T x) { __atomic_fetch_add(cell, x, 0); } }
    struct Control { char deleter[32]; int count; };
    void share(Control** to, Control* from) { *to = from; if (from) Kokkos::atomic_add(&from->count, 1); })";
  expect(scan({compile("a.so", kokkos, {"-shared", "-O1"})}), 0, "0 lock, 0 cas-loop, 0 native");
  const std::string user = "void bin(int* bins, long key) { Kokkos::atomic_add(bins + key, 1); }";
  EXPECT_THAT(scan({compile("a.so", kokkos + user, {"-shared", "-O1"})}).output,
              AllOf(::testing::StartsWith("bin "), HasSubstr("0 cas-loop, 1 native")));
}

TEST_F(Scan, TellsAnAppendToAListFromASpinningLoop) {
  const std::string source = R"(
    void append(int* next, int* link, int item) {
      for (;;) {
        for (int at; (at = __atomic_load_n(link, 0)) != -1;) link = next + at;
        if (__sync_val_compare_and_swap(link, -1, item) == -1) return; } }
    void spin(int* flag) { while (__sync_val_compare_and_swap(flag, 0, 1) != 0) {} })";
  EXPECT_THAT(scan({compile("a.so", source)}).output,
              ContainsRegex("^spin [^\n]*\n  cas-loop .*\nappend [^\n]*\n  native "));
}

TEST_F(Scan, NamesAMissingToolAndGivesTheGateNoPass) {
  const Finished blind = run({"PATH=" + folder / "", program("atomicheck-scan"),
                              compile("a.so", native), "--json", folder / "r.json"});
  EXPECT_EQ(blind.code, 3);
  EXPECT_THAT(blind.output, AllOf(HasSubstr("not read: the x86_64 code in "),
                                  HasSubstr("objdump is not on PATH")));
  EXPECT_EQ(run({program("atomicheck-gate"), folder / "r.json"}).code, 1);
}

TEST_F(Scan, WarnsOfSeveralLockTables) {
  const std::string table =
      "inline int* locks() { static int HOST_SPACE_ATOMIC_LOCKS[8]; return "
      "HOST_SPACE_ATOMIC_LOCKS; } int* NAME() { return locks(); }";
  const std::string a = compile("liba.so", table, {"-shared", "-DNAME=a"});
  const std::string b = compile("libb.so", table, {"-shared", "-DNAME=b"});
  const std::string hidden =
      compile("libhidden.so", table, {"-shared", "-DNAME=c", "-fvisibility=hidden"});
  EXPECT_THAT(scan({a, b}).output, Not(HasSubstr("warning")));
  const std::string app =
      compile("app", "int main() {}",
              {"-Wl,--no-as-needed,-rpath=$ORIGIN", "-L" + folder / "", "-la", "-lhidden"});
  for (const auto& files : {std::vector{a, hidden}, {app}})
    EXPECT_THAT(scan(files).output,
                HasSubstr("libhidden.so has its own, apart from that of liba.so"));
}

TEST_F(Scan, QuotesWhatTheBenchmarksMeasured) {
  if (!std::filesystem::exists(program("atomicheck-bench")))
    GTEST_SKIP() << "the benchmarks are not built";
  ASSERT_EQ(run({program("atomicheck-bench"), "--quick",
                 "--benchmark_filter=^cost.*kokkos/op:add/form:op/type:(long|double)/cell:shared",
                 "--benchmark_out=" + folder / "b.json"})
                .code,
            0);
  EXPECT_THAT(scan({program("atomicheck-scan-sample"), "--benchmarks", folder / "b.json"}).output,
              ::testing::ContainsRegex("add of double took [0-9.]+ times as long as add of long"));
}

TEST_F(Scan, RefusesWhatIsNoBinary) {
  compile("whole.so", native);
  const std::string whole = folder.read("whole.so");
  for (const auto& [file, cause] :
       {std::pair{folder.write("notes.txt", "text"),
                  "is not a program, a library or an object file"},
        {folder.write("empty", ""), "is not a program"},
        {folder.write("start", "#!/bin/sh\n"), "it is a script"},
        {folder.write("cut.so", whole.substr(0, whole.size() / 2)), "is damaged or cut short"},
        {folder / "absent", "No such file"},
        {folder / "", "Is a directory"}}) {
    const Finished refused = scan({file});
    EXPECT_EQ(refused.code, 2) << file;
    EXPECT_THAT(refused.output, HasSubstr(cause));
  }
  EXPECT_EQ(scan({folder / "whole.so", "--json", folder / "whole.so"}).code, 2);
  EXPECT_EQ(folder.read("whole.so"), whole);
}

TEST_F(Scan, TakesAFileNameAsText) {
  EXPECT_THAT(scan({compile("-a b;$(c).so", native)}).output, HasSubstr("0 cas-loop, 1 native"));
}

}  // namespace
}  // namespace atomicheck::testing
