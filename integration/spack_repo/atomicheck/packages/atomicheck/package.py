# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# With Spack 1.0 or later, from the checkout:
#   spack repo add integration/spack_repo/atomicheck
#   spack install atomicheck ^kokkos+openmp
#   spack test run atomicheck  # the release tier, the gate and the benchmarks' results
# Spack runs on Python 3.6.
from pathlib import Path
from typing import List

from spack.package import (
    Executable,
    SkipTest,
    depends_on,
    license,
    requires,
    variant,
    version,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Atomicheck(CMakePackage):
    """A regression suite for the atomic operations of Kokkos."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("Apache-2.0 WITH LLVM-exception")
    version("main", branch="main")

    variant("benchmarks", default=True, description="Build atomicheck-bench")
    variant("mpi", default=False, when="+benchmarks", description="Check atomics between processes")

    requires("platform=linux")

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    # The sources are compiled as C++, and not as CMake's languages CUDA or HIP.
    depends_on("kokkos@4.1: ~cmake_lang")
    # Only their headers are used.
    depends_on("fmt@9:", type="build")
    depends_on("nlohmann-json@3.11:", type="build")
    depends_on("cli11@2.1:", type="build")
    depends_on("tomlplusplus@3.3:", type="build")
    depends_on("pcre2@10.32:")
    depends_on("googletest@1.12:")
    depends_on("benchmark@1.7:", when="+benchmarks")
    depends_on("mpi", when="+mpi")

    def kokkos_arguments(self) -> List[str]:
        kokkos = self.spec["kokkos"]
        arguments = [self.define("Kokkos_ROOT", kokkos.prefix)]
        if kokkos.satisfies("+wrapper"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        elif kokkos.satisfies("+rocm"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", kokkos["hip"].hipcc))
        return arguments

    def cmake_args(self) -> List[str]:
        required = ["GTest", "benchmark"] + (["MPI"] if self.spec.satisfies("+mpi") else [])
        return [
            *self.kokkos_arguments(),
            self.define("ATOMICHECK_REQUIRE", required),
            self.define("ATOMICHECK_SELF_TESTS", False),
            self.define_from_variant("ATOMICHECK_BENCHMARKS", "benchmarks"),
            self.define("ATOMICHECK_MPI", self.spec.satisfies("+mpi")),
        ]

    def program(self, name: str) -> Executable:
        return Executable(self.prefix.bin.join(name))

    def test_atomics(self) -> None:
        """check the atomics of this Kokkos at the release tier"""
        self.program("atomicheck")("--json", "results.json", "--reproducers", "reproducers")
        self.program("atomicheck-gate")("--html", "report.html", "results.json")

    def test_benchmarks(self) -> None:
        """verify the result of each benchmark"""
        if self.spec.satisfies("~benchmarks"):
            raise SkipTest("needs +benchmarks")
        self.program("atomicheck-bench")("--quick")
