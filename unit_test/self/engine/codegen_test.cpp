// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The rules for instructions, on small listings. Device builds also try them on compiled faults.

#include <gtest/gtest.h>

#include "atomicheck/isa/rules.hpp"

namespace atomicheck::detail::codegen {
namespace {

const ProbeType int_type{"int", 32, Number::signed_integer};
const ProbeType long_type{"long", 64, Number::signed_integer};
const ProbeType float_type{"float", 32, Number::real};

DeviceFunction kernel(const std::string& architecture, const std::string& body) {
  const std::string text = architecture.starts_with("sm_")
                               ? ".visible .entry _Z1k(\n)\n{\n" + body + "\nret;\n}\n"
                               : "_Z1k: ; @_Z1k\n" + body + "\n.Lfunc_end0:\n";
  return read_assembly(text, architecture).at("_Z1k");
}

std::string word_for(const Result& result) {
  return result.outcome == Outcome::fail ? result.symptom : result.message;
}

std::string verdict(const std::string& architecture, const std::string& body, Op op,
                    const ProbeType& type = int_type, Ordering ordering = {}) {
  return word_for(
      judge({kokkos, {op, Form::fetch_op}, type, ordering}, kernel(architecture, body)));
}

TEST(Codegen, ClassifiesPtx) {
  EXPECT_EQ(
      verdict("sm_90", "atom.min.global.relaxed.gpu.s64 %rd1,[%rd2],%rd3;", Op::min, long_type),
      "native");
  EXPECT_EQ(verdict("sm_90", "atom.global.cas.b32 %r1, [%rd2], %r2, %r3;", Op::mul), "cas-loop");
  EXPECT_EQ(verdict("sm_90", "atom.global.cas.b32 %r1, [%rd2], %r2, %r3;", Op::compare_exchange),
            "native");
  const std::string lock =
      "ld.const.u64 %rd1, [CUDA_SPACE_ATOMIC_LOCKS_DEVICE];\natom.exch.b32 %r1, [%rd1], 1;\n";
  const std::string unlock = "atom.exch.b32 %r1, [%rd1], 0;";
  EXPECT_EQ(verdict("sm_90", lock + "membar.gl;\n" + unlock, Op::add), "lock");
  EXPECT_EQ(verdict("sm_90", lock + unlock, Op::add), "missing-order");
}

TEST(Codegen, RefusesWrongPtx) {
  EXPECT_EQ(verdict("sm_90", "red.min.relaxed.gpu.u64 [%rd2],%rd3;", Op::min, long_type),
            "wrong-instruction");
  EXPECT_EQ(verdict("sm_90", "red.add.relaxed.gpu.u32 [%rd2],%r3;", Op::add, long_type),
            "wrong-instruction");
  EXPECT_EQ(verdict("sm_90", "// atom.add.u32\nadd.s32 %r1, %r1, 1;", Op::add),
            "wrong-instruction");
  EXPECT_EQ(verdict("sm_90", "atom.add.relaxed.cta.s32 %r1,[%rd2],%r3;", Op::add), "narrow-scope");
  EXPECT_EQ(verdict("sm_90", "ld.global.u32 %r1,[%rd2];", Op::load), "narrow-scope");
}

TEST(Codegen, AnOrderComesFromTheInstructionOrFromFencesOnTheRightSide) {
  const auto exchange = [](const std::string& body, Order order) {
    return verdict("sm_90", body, Op::exchange, int_type, {order});
  };
  const std::string relaxed = "atom.exch.relaxed.gpu.b32 %r1,[%rd2],%r3;\n";
  EXPECT_EQ(exchange("atom.exch.acq_rel.gpu.b32 %r1,[%rd2],%r3;", Order::acq_rel), "native");
  EXPECT_EQ(exchange("atom.exch.acq_rel.gpu.b32 %r1,[%rd2],%r3;", Order::seq_cst), "missing-order");
  EXPECT_EQ(exchange("fence.sc.gpu;\n" + relaxed + "fence.acq_rel.gpu;", Order::seq_cst), "native");
  EXPECT_EQ(exchange("membar.gl;\n" + relaxed, Order::release), "native");
  EXPECT_EQ(exchange("membar.gl;\n" + relaxed, Order::acquire), "missing-order");
  EXPECT_EQ(exchange("membar.cta;\n" + relaxed, Order::release), "missing-order");
}

TEST(Codegen, EveryPathMustAcquire) {
  const std::string loop =
      "$L1:\natom.cas.acquire.gpu.b32 %r1,[%rd2],%r2,%r3;\n@%p2 bra $L1;\n$L2:";
  EXPECT_EQ(verdict("sm_90", loop, Op::max, int_type, {Order::acquire}), "cas-loop");
  EXPECT_EQ(verdict("sm_90", "@%p1 bra $L2;\n" + loop, Op::max, int_type, {Order::acquire}),
            "skips-acquire");
}

TEST(Codegen, ALockReleasesBeforeItUnlocksHoweverItIsListed) {
  const std::string lock =
      "s_add_u32 s0, s0, HIP_SPACE_ATOMIC_LOCKS_DEVICE\n.L1:\n"
      "global_atomic_swap v1, v[6:7], v2, off sc0\nbuffer_inv sc1\n";
  const std::string store = "global_store_dword v[4:5], v3, off\n";
  const std::string release = "buffer_wbl2 sc1\n";
  const std::string unlock = "global_atomic_swap v[6:7], v0, off\n";
  EXPECT_EQ(verdict("gfx942", unlock + lock + store + release + "s_branch .L0", Op::add), "lock");
  EXPECT_EQ(verdict("gfx942", lock + release + store + unlock, Op::add), "missing-order");
  EXPECT_EQ(verdict("gfx942", lock + unlock, Op::load), "lock");
}

TEST(Codegen, EachAmdGenerationOrdersByItsOwnInstructions) {
  const auto ordered = [](const char* target, const std::string& body) {
    return verdict(target, body, Op::add, int_type, {Order::acq_rel, Scope::node});
  };
  const std::string vega =
      "s_waitcnt vmcnt(0)\nglobal_atomic_add v0, v1, s[0:1] glc\nbuffer_wbinvl1_vol";
  EXPECT_EQ(ordered("gfx906", vega), "native");
  EXPECT_EQ(ordered("gfx908", vega), "native");
  EXPECT_EQ(ordered("gfx90a", vega), "missing-order");
  const std::string add =
      "global_wb scope:SCOPE_SYS\nglobal_atomic_add_u32 v0, v1, s[0:1] scope:SCOPE_";
  EXPECT_EQ(ordered("gfx1201", add + "SYS\nglobal_inv scope:SCOPE_SYS"), "native");
  EXPECT_EQ(ordered("gfx1201", add + "SYS\nglobal_inv scope:SCOPE_DEV"), "missing-order");
  EXPECT_EQ(ordered("gfx1201", add + "DEV\nglobal_inv scope:SCOPE_SYS"), "narrow-scope");
  EXPECT_EQ(why_no_rules_for("gfx950"), "");
  EXPECT_EQ(ordered("gfx9-generic", vega), "native");
  EXPECT_EQ(ordered("gfx1250", add + "SYS\nglobal_inv scope:SCOPE_SYS"), "native");
  EXPECT_EQ(ordered("gfx1250", add + "DEV\nglobal_inv scope:SCOPE_SYS"), "narrow-scope");
  EXPECT_EQ(why_no_rules_for("gfx9900"), "the rules do not know the instructions of gfx9900");
}

TEST(Codegen, ReadsEachAmdDialect) {
  EXPECT_EQ(verdict("gfx90a", "global_atomic_smin_x2 v0, v[1:2], s[0:1]", Op::min, long_type),
            "native");
  EXPECT_EQ(verdict("gfx90a", "global_atomic_umin_x2 v0, v[1:2], s[0:1]", Op::min, long_type),
            "wrong-instruction");
  EXPECT_EQ(verdict("gfx1100", "global_atomic_min_i64 v0, v[1:2], s[0:1]", Op::min, long_type),
            "native");
  EXPECT_EQ(verdict("gfx1100", "global_atomic_min_u64 v0, v[1:2], s[0:1]", Op::min, long_type),
            "wrong-instruction");
  EXPECT_EQ(verdict("gfx942", "flat_atomic_cmpswap v0, v[1:2], v[3:4] sc0", Op::mul), "cas-loop");

  const std::string add = "global_atomic_add v1, v0, v1, s[2:3] sc0";
  EXPECT_EQ(verdict("gfx942", add, Op::add, int_type, {Order::relaxed, Scope::node}),
            "narrow-scope");
  EXPECT_EQ(verdict("gfx942", add + "\nbuffer_inv sc1", Op::add, int_type, {Order::acquire}),
            "native");
  EXPECT_EQ(verdict("gfx942", add + "\nbuffer_inv sc0", Op::add, int_type, {Order::acquire}),
            "missing-order");
}

TEST(Codegen, SeesThatTheFloatingAddsOfAWavefrontAreMerged) {
  const auto uniform = [](const std::string& body) {
    return word_for(
        judge({kokkos_uniform, {Op::add, Form::discard}, float_type, {}}, kernel("gfx942", body)));
  };
  const std::string product =
      "s_bcnt1_i32_b64 s0, s[2:3]\nv_cvt_f32_ubyte0_e32 v1, s0\nv_mul_f32_e32 v1, s6, v1\n";
  EXPECT_EQ(uniform("global_atomic_add_f32 v0, v1, s[4:5]"), "native");
  EXPECT_EQ(uniform(product + "global_atomic_add_f32 v0, v1, s[4:5]"), "merges-wavefront");
  EXPECT_EQ(uniform(product + "global_atomic_add v0, v1, s[4:5]"), "wrong-instruction");
}

TEST(Codegen, AWrappingIncrementIsOneInstruction) {
  const auto increment = [](const std::string& body) {
    const ProbeType type{"unsigned", 32, Number::unsigned_integer};
    return word_for(
        judge({native_in_scratch, {Op::inc_mod, Form::fetch_op}, type, {}}, kernel("sm_90", body)));
  };
  EXPECT_EQ(increment("atom.shared.inc.u32 %r1, [%r2], %r3;"), "native");
  EXPECT_EQ(increment("atom.shared.dec.u32 %r1, [%r2], %r3;"), "wrong-instruction");
  EXPECT_EQ(increment("atom.shared.add.u32 %r1, [%r2], 1;"), "wrong-instruction");
}

TEST(Codegen, AProbeInScratchAndItsCallSiteUseInstructionsForSharedMemory) {
  const auto minimum = [](const char* target, const std::string& probe, const std::string& sites) {
    return word_for(judge_in_scratch({kokkos_in_scratch, {Op::min, Form::fetch_op}, int_type, {}},
                                     kernel(target, probe), kernel(target, sites)));
  };
  const std::string shared = "ds_min_rtn_i32 v0, v1, v2";
  const std::string generic = "flat_atomic_smin v0, v[0:1], v2 sc0";
  EXPECT_EQ(minimum("gfx942", shared, "ds_min_i32 v1, v2"), "native");
  EXPECT_EQ(minimum("gfx942", generic, shared), "not-shared");
  EXPECT_EQ(minimum("gfx942", shared, generic), "not-shared");
  EXPECT_EQ(minimum("gfx942", shared, "ds_min_u32 v1, v2\nds_cmpst_b32 v1, v2, v3"), "not-shared");
  EXPECT_EQ(minimum("gfx942", "ds_min_rtn_u32 v0, v1, v2", shared), "wrong-instruction");
  const std::string ptx = "atom.shared.min.s32 %r1, [%r2], %r3;";
  EXPECT_EQ(minimum("sm_90", ptx, ptx), "native");
  EXPECT_EQ(minimum("sm_90", ptx, "atom.min.relaxed.gpu.s32 %r1,[%rd2],%r3;"), "not-shared");
}

}  // namespace
}  // namespace atomicheck::detail::codegen
