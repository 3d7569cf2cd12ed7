// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The translation for herd7, on what compilers made of ordered_probes.cpp. A stand-in gives the
// answers that herd7 gave. The lanes arm64 and ppc64le ask herd7 itself.

#include <gmock/gmock.h>

#include "atomicheck/checks/codegen/herd/checks.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/text.hpp"
#include "atomicheck/support/tool.hpp"

namespace atomicheck::detail::codegen::herd {
namespace {

using ::testing::HasSubstr;

// Lines are separated by semicolons here.
std::string assembly_of(std::string_view lines) { return joined('\n', split_at(';', lines)); }

std::string translated(Isa isa, std::string_view lines) {
  try {
    return joined(';', translate(read_listing(assembly_of(lines), isa), Dialect(isa)));
  } catch (const NoAnswer& error) {
    return error.what();
  }
}

// A fetch_add with acq_rel.
constexpr std::string_view add_on_arm =
    " mov x3, x0; ldr w0, [x0];.L51:; add w4, w1, w0; mov w2, w0; casal w2, w4, [x3];"
    " mov w4, w0; mov w0, w2; cmp w4, w2; bne .L51; ret";

TEST(Herd, GetsNamedLocationsInPlaceOfAddresses) {
  EXPECT_EQ(translated(Isa::arm64, add_on_arm),
            "ldr w0,[x16];L2:;add w4,w1,w0;mov w2,w0;casal w2,w4,[x16];"
            "mov w4,w0;mov w0,w2;cmp w4,w2;b.ne L2");
  EXPECT_EQ(
      translated(Isa::arm64,
                 " ubfx x8, x0, #2, #16; adrp x9, HOST_SPACE_ATOMIC_LOCKS_DEVICE;"
                 " add x9, x9, x8, lsl #2; mov w8, #1;.L1:; swpal w8, w10, [x9];"
                 " cbnz w10, .L1; dmb ishld; ldp x8, x1, [x0]; dmb ish; swpal wzr, w9, [x9]; ret"),
      "mov w8,#1;L4:;swpal w8,w10,[x26];cbnz w10,L4;dmb ishld;"
      "ldr x8,[x16];ldr x1,[x17];dmb ish;swpal wzr,w9,[x26]");
}

TEST(Herd, GetsAnOutlineAtomicAsItsInstructionAndNoStack) {
  EXPECT_EQ(translated(Isa::arm64,
                       " stp x29, x30, [sp, -16]!; mov x29, sp; mov x2, x0; mov w0, w1; mov x1, x2;"
                       " bl __aarch64_swp4_rel; ldp x29, x30, [sp], 16; ret"),
            "mov w0,w1;swpl w0,w0,[x16]");
}

TEST(Herd, GetsTheDependencyOfAStoreConditionalOnPower) {
  EXPECT_EQ(translated(Isa::ppc64le,
                       " lwsync;.L1:; lwarx %r9,0,%r3; stwcx. %r4,0,%r3; bne %cr0,.L1; isync;"
                       " extsw %r3,%r9; blr"),
            "lwsync;L1:;lwarx r9,r0,r14;cmpw r9,r9;beq Lstore2;Lstore2:;stwcx. r4,r0,r14;"
            "bne L1;isync;mr r3,r9");
  EXPECT_EQ(
      translated(Isa::ppc64le, " lwz %r3,0(%r3); cmpw %cr7,%r3,%r3; bne- %cr7,$+4; isync; blr"),
      "lwz r3,0(r14);cmpw r3,r3;bne L3;L3:;isync");
}

TEST(Herd, GetsNothingThatIsNotFollowed) {
  for (const auto& [code, reason] :
       {std::pair{" bl __atomic_load_16; ret", "it calls another function"},
        {" add x0, x0, 4; ldar w0, [x0]; ret", "its address is not followed"},
        {" ldr w1, [x0], 4; ret", "its address is not followed"},
        {" cbz w1, .L1; mov x0, x2;.L1:; ldar w0, [x0]; ret", "its value is not followed"},
        {" ldr w1, [sp, 8]; stlr w1, [x0]; ret", "its value is not followed"},
        {" ldar w16, [x0]; ret", "the test needs that register"}}) {
    EXPECT_THAT(translated(Isa::arm64, code), HasSubstr(reason)) << code;
  }
}

class HerdAnswer : public ::testing::Test {
 protected:
  // Of `add_on_arm`, if herd7 runs that shell command. $5 is the test's file.
  Result result_if(const std::string& command) const {
    const TemporaryFolder folder;
    const Herd7 herd7{folder.path() / "herd7", folder.path() / "litmus"};
    replace_file(herd7.program, "#!/bin/sh\n" + command + '\n');
    permissions(herd7.program, std::filesystem::perms::owner_all);
    const std::string text = symbol_ + ":\n" + assembly_of(add_on_arm);
    Catalog catalog;
    add_call_checks(catalog, {text, Isa::arm64, "host", "arm64"}, herd7);
    EXPECT_EQ(catalog.at(0).spec.id(),
              "host/codegen/desul/fetch_add/int/acq_rel/device/arm64/herd7");
    return catalog.at(0).perform({}, 1);
  }

  Result result_of(const std::string& states) const {
    return result_if("echo 'Test atomicheck Required\nStates " +
                     std::to_string(count_lines(states)) + '\n' + states +
                     "Observation atomicheck Always'");
  }

  const std::string call_first = "0:X0=4; 0:X28=0; 1:X0=13; 1:X28=1; [x]=6;\n";
  const std::string partner_first = "0:X0=6; 0:X28=1; 1:X0=4; 1:X28=0; [x]=15;\n";

 private:
  std::string symbol_ = "_Z16atomicheck_probeILi" + std::to_string(desul_ordered) + "ELi" +
                        std::to_string(static_cast<int>(Op::add)) + "ELi" +
                        std::to_string(static_cast<int>(Form::fetch_op)) + "ELi" +
                        std::to_string(Ordering{Order::acq_rel}.number()) +
                        "ELi32ELi1EiJLc105ELc110ELc116EEE";
};

TEST_F(HerdAnswer, PassesOnlyIfEachStateKeepsTheOrder) {
  EXPECT_EQ(result_of(call_first + partner_first).outcome, Outcome::pass);
  // No release, no acquire, and a lost update.
  for (const char* state : {"0:X0=4; 0:X28=0; 1:X0=13; 1:X28=0; [x]=6;\n",
                            "0:X0=6; 0:X28=0; 1:X0=4; 1:X28=0; [x]=15;\n",
                            "0:X0=4; 0:X28=1; 1:X0=4; 1:X28=1; [x]=13;\n"}) {
    EXPECT_EQ(result_of(call_first + partner_first + state).symptom, "forbidden-outcome") << state;
  }
}

TEST_F(HerdAnswer, FailsIfItIsNotWhole) {
  EXPECT_EQ(result_of(call_first).symptom, "no-answer");
  EXPECT_EQ(result_of(call_first + "0:X0=6; [x]=15;\n").symptom, "no-answer");
  EXPECT_EQ(result_if("exit 1").symptom, "no-answer");
}

// What is no answer is quoted, so a stand-in that prints the test shows it.
TEST_F(HerdAnswer, IsToATestThatRepeatsNoLoop) {
  const std::string test = result_if(R"(tr -s ' \n' ' ' <"$5")").message;
  for (const char* part :
       {"AArch64 atomicheck { 0:X1=9; 0:X2=4; 1:X2=6; x=4; 0:X16=x;",
        "P0 | P1 ; str w27,[x18] | str w27,[x25] ; ldr w0,[x16] | dmb ish ; L0x2: | swp "
        "w2,w0,[x16] ;",
        "b.ne L0xagain | ; ldr w28,[x25] | ; b L0xend | ; L0xagain: | ; mov w27,#0 | ; L0xend: | ;",
        "locations [0:X28; 1:X28; x; 1:X0; 0:X0; ] filter 0:X27=1 /\\ 1:X27=1"}) {
    EXPECT_THAT(test, HasSubstr(part));
  }
}

}  // namespace
}  // namespace atomicheck::detail::codegen::herd
