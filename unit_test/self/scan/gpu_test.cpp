// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The readers of GPU code. Stand-ins for the vendors' tools print what those made of the kernels in
// recorded/. The lane `scan` runs the real tools.

#include "unit_test/self/scan/scan_fixture.hpp"

namespace atomicheck::testing {
namespace {

class ScanGpu : public Scan {
 protected:
  static std::string print(const std::string& listing) {
    return "/bin/cat '" ATOMICHECK_RECORDED "/" + listing + "'";
  }

  // `extract` leaves the file's machine code, if it has any.
  Finished scan_cuda(const std::string& extract) const {
    const std::string file = compile("cuda.o", R"(asm(".section .nv_fatbin; .byte 1");)", {"-c"});
    path_with("nvdisasm", "true");
    return run({path_with("cuobjdump", "case $1 in --extract-elf) " + extract + ";; --dump-sass) " +
                                           print("sm_90.txt") + ";; *) " + print("compute_90.txt") +
                                           ";; esac"),
                program("atomicheck-scan"), file});
  }

  // A bundle with one code object. `filter` is a script for sed that changes the listing.
  Finished scan_amd(const std::string& filter = "") const {
    const std::string bundle = folder.write("bundle.s", R"(.section .hip_fatbin
      0: .ascii "__CLANG_OFFLOAD_BUNDLE__"; .quad 1, 2f - 0b, 3f - 2f, 2f - 1f
      1: .ascii "hipv4-amdgcn-amd-amdhsa--gfx942:xnack-"
      2: .incbin ")" + compile("code.o", "", {"-c"}) + "\"; 3:\n");
    const std::string file = compile("hip.o", "", {"-r", "-nostdlib", bundle});
    return run({path_with("llvm-objdump", print("gfx942.txt") + " | /bin/sed '" + filter + "'"),
                program("atomicheck-scan"), file});
  }

  static void expect_atomic(const Finished& scan, const std::string& kernel,
                            const std::string& atomic) {
    EXPECT_THAT('\n' + scan.output, ContainsRegex('\n' + kernel + " [^\n]*\n  " + atomic + '\n'));
  }
};

TEST_F(ScanGpu, ReadsSassAndLeavesThePtxOfItsArchitecture) {
  const Finished scan = scan_cuda("/bin/cp \"$3\" kernels.cubin");
  expect(scan, 0, "1 lock, 1 cas-loop, 1 native; read 3 functions for sm_90;");
  expect_atomic(scan, "locked", "lock      add, 128 bits floating, device scope, at 0xc0");
  expect_atomic(scan, "product", "cas-loop  mul, 32 bits, device scope, at 0x70");
  expect_atomic(scan, "sum", "native    add, 64 bits floating, device scope, at 0x60");
}

TEST_F(ScanGpu, ReadsPtxAndItsSourceLines) {
  const Finished scan = scan_cuda("true");
  expect(scan, 0, "1 lock, 1 cas-loop, 1 native; read 3 functions for compute_90;");
  expect_atomic(scan, "locked", "lock      add, 128 bits floating, device scope, at kernels.cu:10");
  expect_atomic(scan, "product", "cas-loop  mul, 32 bits, device scope, at kernels.cu:5");
  expect_atomic(scan, "sum", "native    add, 64 bits floating, device scope, at kernels.cu:3");
}

TEST_F(ScanGpu, WarnsOfTheFloatingAddsThatClangHasMergedOnAmd) {
  const Finished scan = scan_amd();
  expect(scan, 0,
         "On gfx942, one lane makes the floating adds of a whole wavefront in merged and "
         "merged_varying.");
  expect_atomic(scan, "merged", "native    add, 32 bits floating, device scope, merged, at 0x2344");
  expect_atomic(scan, "uniform_max",
                "cas-loop  min_or_max, 32 bits floating, device scope, at 0x2758");
}

TEST_F(ScanGpu, DoesNotWarnOfRightKernelsOnAmd) {
  const Finished scan = scan_amd("/<merged[a-z_]*>:/,/s_endpgm/d");
  expect(scan, 0, "0 lock, 1 cas-loop, 2 native; read 3 functions for gfx942;");
  EXPECT_THAT(scan.output, Not(HasSubstr("wavefront")));
}

TEST_F(ScanGpu, DoesNotTrustADisassemblerThatIsTooOldForAnAmdGpu) {
  expect(scan_amd("s/global_atomic_add_f32/.long/"), 3, "does not know all its instructions");
}

}  // namespace
}  // namespace atomicheck::testing
