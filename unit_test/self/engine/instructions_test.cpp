// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The readers of single instructions of the hosts.

#include <gtest/gtest.h>

#include "atomicheck/isa/instruction.hpp"

namespace atomicheck::detail::codegen {
namespace {

std::string facts_of(const Instruction& instruction) {
  constexpr const char* kinds[] = {"other", "atomic", "load", "store",
                                   "label", "branch", "call", "end"};
  std::string facts = kinds[static_cast<int>(instruction.is)];
  const auto add = [&](bool holds, const std::string& fact) { facts += holds ? ' ' + fact : ""; };
  add(!instruction.name.empty(), instruction.name);
  add(instruction.bits != 0, std::to_string(instruction.bits));
  add(instruction.number == Number::signed_integer, "signed");
  add(instruction.number == Number::unsigned_integer, "unsigned");
  add(instruction.conditional, "conditional");
  add(instruction.exclusive, "exclusive");
  add(instruction.acquires == Scope::system, "acq");
  add(instruction.releases == Scope::system, "rel");
  add(instruction.serialises == Scope::system, "sc");
  add(instruction.order_is_argument, "any-order");
  add(!instruction.callee.empty(), '<' + instruction.callee + '>');
  add(instruction.returns, "returns");
  return facts;
}

using Readings = std::vector<std::pair<const char*, const char*>>;

TEST(Instructions, OfX86) {
  for (const auto& [text, facts] :
       Readings{{"lock xadd %eax,(%rdi)", "atomic add 32 acq rel sc"},
                {"\tlock\t\txaddq\t%r8, 8(%rdi,%rsi,8)", "atomic add 64 acq rel sc"},
                {"lock subl $0x1,0x8(%rbx)", "atomic sub 32 acq rel sc"},
                {"lock sub %r9b,(%rbx)", "atomic sub 8 acq rel sc"},
                {"lock orw $0x4,0x2f(%rip)        # 4028 <flags>", "atomic or 16 acq rel sc"},
                {"lock cmpxchg %r10d,(%rdx)", "atomic cas 32 acq rel sc"},
                {"lock cmpxchg16b (%rdi)", "atomic cas 128 acq rel sc"},
                {"xchg   %si,(%rdi)", "atomic exch 16 acq rel sc"},
                {"xchg   %ax,%ax", "other"},
                {"cmpxchg %ecx,(%rdx)", "other"},
                {"lock orq $0x0,(%rsp)", "other acq rel sc"},
                {"aadd   %rax,(%rdi)", "atomic add 64"},
                {"{evex} aorl\t%r17d, (%r18)", "atomic or 32"},
                {"cmpbexadd %eax,%ebx,(%rdi)", "atomic add 32 acq rel sc"},
                {"lock {rex2 0x59} xadd %r17,(%r18)", "atomic add 64 acq rel sc"},
                {"add    %rax,(%rdi)", "other"},
                {"mfence", "other acq rel sc"},
                {"mov    (%rdi),%rax", "load 64 acq"},
                {"movzbl (%rdi),%eax", "load 8 acq"},
                {"movsd  %xmm0,(%rdi)", "store 64 rel"},
                {"movl   $0x1,(%rdi)", "store 32 rel"},
                {"movnti %eax,(%rdi)", "store 32"},
                {"mov    %rax,0x8(%rsp)", "other"},
                {"jne    1a4 <f+0x14>", "branch 1a4 conditional"},
                {"jmp\t.L3", "branch .L3"},
                {"call   1030 <_Z1gv@plt>", "call 1030 <_Z1gv>"},
                {"call   5 <f+0x5>\t1: R_X86_64_PLT32\t_Z1gv-0x4", "call <_Z1gv>"},
                {"call\t__atomic_compare_exchange_16@PLT",
                 "atomic cas 128 any-order <__atomic_compare_exchange_16>"},
                {"jmp    1040 <__atomic_load@plt>", "load any-order <__atomic_load> returns"},
                {"repz ret", "end"},
                {"lock", "other"},
                {"", "other"}}) {
    EXPECT_EQ(facts_of(read_x86(text)), facts) << text;
  }
}

TEST(Instructions, OfArm64) {
  for (const auto& [text, facts] :
       Readings{{"ldadd\tw1, w0, [x0]", "atomic add 32"},
                {"ldaddal\tx1, x0, [x0]", "atomic add 64 acq rel sc"},
                {"ldclrlh\tw1, w0, [x0]", "atomic and 16 rel"},
                {"ldsminab\tw1, w0, [x0]", "atomic min 8 signed acq"},
                {"stumaxl\tx1, [x0]", "atomic max 64 unsigned rel"},
                {"swpa\tw1, w2, [x0]", "atomic exch 32 acq"},
                {"swpal\tw1, wzr, [x0]", "atomic exch 32 rel"},
                {"caspal\tx0, x1, x2, x3, [x4]", "atomic cas 128 acq rel sc"},
                {"ldfadd\td0, d1, [x0]", "atomic add 64"},
                {"ldbfmaxnml\th0, h1, [x0]", "atomic max 16 rel"},
                {"ldsetp\tx0, x1, [x2]", "atomic or 128"},
                {"swppal\tx0, x1, [x2]", "atomic exch 128 acq rel sc"},
                {"swpta\tx0, x1, [x2]", "atomic exch 64 acq"},
                {"ldtadd\tw0, w1, [x2]", "atomic add 32"},
                {"ldaxr\tw0, [x1]", "load 32 exclusive acq sc"},
                {"stxr\tw2, x0, [x1]", "store 64 exclusive"},
                {"stlxp\tw4, x2, x3, [x1]", "store 128 exclusive rel sc"},
                {"ldarb\tw0, [x1]", "load 8 acq sc"},
                {"ldapr\tx0, [x1]", "load 64 acq"},
                {"stlr\twzr, [x1]", "store 32 rel sc"},
                {"ldrsw\tx0, [x1, #8]", "load 32"},
                {"stp\tx29, x30, [sp, #-32]!", "other"},
                {"dmb\tish", "other acq rel sc"},
                {"dmb\tishld", "other acq"},
                {"dmb\tishst", "other"},
                {"b.ne\t1c <f+0x1c>  // b.any", "branch 1c conditional"},
                {"bne\t.L2", "branch .L2 conditional"},
                {"tbnz\tw0, #31, 0x40 <f+0x40>", "branch 40 conditional"},
                {"bic\tw0, w0, w1", "other"},
                {"bl\t0 <__aarch64_ldadd8_acq>", "atomic add 64 acq <__aarch64_ldadd8_acq>"},
                {"b\t__aarch64_cas16_acq_rel",
                 "atomic cas 128 acq rel sc <__aarch64_cas16_acq_rel> returns"},
                {"bl\t7c0 <__aarch64_swp4_relax>", "atomic exch 32 <__aarch64_swp4_relax>"},
                {"ret", "end"}}) {
    EXPECT_EQ(facts_of(read_arm64(text)), facts) << text;
  }
}

TEST(Instructions, OfNvidiaHaveTheWidthOfTheirVector) {
  for (const auto& [text, facts] : Readings{{"red.global.add.v4.f32", "atomic add 128"},
                                            {"atom.global.v2.f32.add", "atomic add 64"},
                                            {"atom.add.noftz.f16x2", "atomic add 32"},
                                            {"red.max.noftz.v4.bf16x2", "atomic max 128"},
                                            {"atom.min.L2::cache_hint.s64", "atomic min 64 signed"},
                                            {"multimem.red.gpu.or.b32", "atomic or 32"},
                                            {"ld.global.v2.f64", "load 128"}}) {
    EXPECT_EQ(facts_of(read_ptx(text)), facts) << text;
  }
  for (const auto& [text, facts] :
       Readings{{"REDG.E.ADD.F32x4.FTZ.RN.STRONG.GPU desc[UR10][R2.64], R8", "atomic add 128"},
                {"REDG.E.ADD.BF16x4.RN.STRONG.GPU desc[UR10][R2.64], R8", "atomic add 64"},
                {"REDG.E.MIN.F16x2.RN.STRONG.GPU desc[UR10][R2.64], R8", "atomic min 32"}}) {
    EXPECT_EQ(facts_of(read_sass(text)), facts) << text;
  }
}

}  // namespace
}  // namespace atomicheck::detail::codegen
