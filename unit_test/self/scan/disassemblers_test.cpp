// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Every disassembler that the scanner accepts must give the same findings.

#include "unit_test/self/scan/scan_fixture.hpp"

namespace atomicheck::testing {
namespace {

class ScanDisassemblers : public Scan {
 protected:
  void SetUp() override {
    for (const char* tool : {"objdump", "aarch64-linux-gnu-objdump", "llvm-objdump", "llvm-mc"}) {
      if (path_of(tool).empty()) GTEST_SKIP() << tool << " is not on PATH";
    }
  }

  static std::string path_of(const std::string& tool) {
    const std::string output = run({"sh", "-c", "command -v " + tool}).output;
    return output.substr(0, output.find('\n'));
  }

  static Finished scan_with(const std::string& tool, const std::string& file) {
    const Folder alone;
    std::filesystem::create_symlink(path_of(tool), alone / tool);
    return run({"PATH=" + alone / "", program("atomicheck-scan"), file});
  }

  static Finished scan_with_each(const std::string& file, const std::string& gnu = "objdump") {
    Finished first = scan_with(gnu, file);
    const Finished second = scan_with("llvm-objdump", file);
    EXPECT_EQ(first.code, second.code);
    EXPECT_EQ(first.output, second.output);
    return first;
  }

  std::string assemble(const std::string& triple, const std::string& cpu,
                       const std::string& code) const {
    const Finished assembler =
        run({"llvm-mc", "--triple=" + triple, "--mcpu=" + cpu, "--filetype=obj",
             folder.write("code.s", code + '\n'), "-o", folder / "code.o"});
    EXPECT_EQ(assembler.code, 0) << assembler.output;
    return folder / "code.o";
  }
  std::string x86(const std::string& code) const { return assemble("x86_64", "x86-64", code); }
  std::string arm64(const std::string& code) const {
    return assemble("aarch64", "neoverse-n1", code);
  }
};

TEST_F(ScanDisassemblers, AgreeOnTheSample) {
  const std::string sample = program("atomicheck-scan-sample");
  expect(scan_with_each(sample), 0, "1 lock, 5 cas-loop, 10 native");
  ASSERT_EQ(run({"strip", sample, "-o", folder / "stripped"}).code, 0);
  expect(scan_with_each(folder / "stripped"), 0, "  lock ");
}

TEST_F(ScanDisassemblers, AgreeOnCallsThatLockHoweverTheyAreLinked) {
  const std::string source = R"(
    extern "C" { void GOMP_atomic_start(), GOMP_critical_name_start(), omp_set_lock(), omp_unset_lock(),
      __kmpc_critical(), __kmpc_atomic_float10_add(), __kmpc_atomic_cmplx8_mul(),
      __kmpc_atomic_float8_add(), __kmpc_atomic_fixed4_add(), __kmpc_atomic_end(); }
    struct Wide { long part[3]; };
    void a() { GOMP_atomic_start(); }
    void b() { GOMP_critical_name_start(); }
    void c() { omp_set_lock(); omp_unset_lock(); }
    void d() { __kmpc_critical(); }
    void e() { __kmpc_atomic_float10_add(); }
    void f() { __kmpc_atomic_cmplx8_mul(); }
    void g(Wide* cell, Wide* value) { __atomic_store(cell, value, 0); }
    void loop() { __kmpc_atomic_float8_add(); }
    void native() { __kmpc_atomic_fixed4_add(); }
    void none() { __kmpc_atomic_end(); omp_unset_lock(); })";
  for (const auto& flags : {std::vector<std::string>{"-c"},
                            {"-c", "-fno-plt"},
                            {"-shared"},
                            {"-shared", "-s", "-fno-plt"},
                            {"-shared", "-s", "-fcf-protection", "-Wl,-z,ibtplt,-z,now"}}) {
    expect(scan_with_each(compile("code", source, flags)), 0, "7 lock, 1 cas-loop, 1 native");
  }
}

TEST_F(ScanDisassemblers, AgreeOnAFunctionWithSeveralNames) {
  const std::string source = R"(extern "C" { [[gnu::noinline]] )" + loop + R"(
    [[gnu::alias("tally")]] void zed(long*, long); [[gnu::alias("tally")]] void add(long*, long); })";
  for (const char* flag : {"-c", "-shared"})
    EXPECT_THAT(scan_with_each(compile("code", source, {flag})).output,
                ::testing::StartsWith("add "));
}

TEST_F(ScanDisassemblers, AgreeOnPrefixes) {
  expect(scan_with_each(
             x86("f: xacquire lock addl $-1, 8(%rdi,%rax); .byte 0x2e, 0x2e; lock incl (%rdi)\n"
                 "lock addl $1, %fs:8(%rdi); lock orq $0, (%rsp); rep stosb; ret")),
         0, "add, 32 bits, system scope, at 0x0, 0x7 and 0xc\n\n");
}

TEST_F(ScanDisassemblers, AgreeOnArm64) {
  const std::string code = R"(
    single: ldaddal x1, x0, [x0]; ret
    pair: ldxr w2, [x0]; add w2, w2, w1; stxr w3, w2, [x0]; cbnz w3, pair; ret
    outline: b __aarch64_swp4_relax
    loop: ldr x2, [x0]
    1: mov x4, x2; mul x3, x2, x1; cas x2, x3, [x0]; cmp x2, x4; b.ne 1b; ret
    wide: b __atomic_fetch_add_16
    openmp: b 2f; .word 0xffffffff
    2: bl GOMP_atomic_start; ret)";
  expect(scan_with_each(arm64(code), "aarch64-linux-gnu-objdump"), 0,
         "2 lock, 1 cas-loop, 3 native");
}

// Whether a disassembler knows these depends on its version.
TEST_F(ScanDisassemblers, ListANewAtomicOrSayThatItWasNotRead) {
  const auto expect_no_silence = [](const std::string& gnu, const std::string& file) {
    for (const std::string& tool : {gnu, std::string("llvm-objdump")}) {
      const Finished finished = scan_with(tool, file);
      finished.code == 0 ? expect(finished, 0, "0 cas-loop, 1 native")
                         : expect(finished, 3, "that the disassembler does not know at 0x0 in f");
    }
  };
  // aadd, cmpbexadd, and lock add with a register of APX
  for (const std::string bytes : {"0x48, 0x0f, 0x38, 0xfc, 0x07", "0xc4, 0xe2, 0x79, 0xe6, 0x1f",
                                  "0xf0, 0xd5, 0x58, 0x01, 0x0a"})
    expect_no_silence("objdump", x86("f: .byte " + bytes + "; ret"));
  // ldfadd, ldsetp and swppal
  for (const std::string word : {"0xbc200001", "0x19213040", "0x19e18040"})
    expect_no_silence("aarch64-linux-gnu-objdump", arm64("f: .inst " + word + "; ret"));
}

TEST_F(ScanDisassemblers, ReportWhatCannotBeClassified) {
  expect(scan_with_each(x86("f: .byte 0xf0; nop; ret")), 3, "'lock nop' at 0x0 in f");
  expect(scan_with_each(compile("a.so", R"(extern "C" void GOMP_atomic_start();
                                           auto* lock = GOMP_atomic_start;)")),
         3, "a call of GOMP_atomic_start through a pointer");
  expect(scan({assemble("amdgcn-amd-amdhsa", "gfx90a",
                        "k:\nbuffer_atomic_add v0, off, s[0:3], 0\ns_endpgm")}),
         3, "'buffer_atomic_add v0, off, s[0:3], 0' at 0x0 in k");
}

TEST_F(ScanDisassemblers, PassOverATableAmongTheInstructions) {
  expect(scan_with_each(x86("f: ret; .byte 0x06, 0x87, 0x07, 0x06")), 0, "0 cas-loop, 0 native");
}

}  // namespace
}  // namespace atomicheck::testing
