// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/self/kernels/application_kernels.hpp"

#include <gmock/gmock.h>

#include <string>

namespace atomicheck::testing {
namespace {

struct Application {
  const char* name;
  std::function<KernelReport(const KernelOptions&, bool broken)> check;
  const char* racy_cell;
};

const std::vector<Application> applications{
    {"force_scatter", force_scatter, "force("},
    {"charge_deposit", charge_deposit, "rho("},
    {"finite_element_assembly", finite_element_assembly, "load("},
    {"binning", binning, "count("},
    {"sparse_transpose", sparse_transpose, "filled("},
    {"graph_colouring", graph_colouring, "class_size("},
    {"histogram_in_scratch", histogram_in_scratch, "byte "},
    {"cluster_sums", cluster_sums, "sums("},
    {"largest_speed", largest_speed, "fastest("},
    {"transposed_product", transposed_product, "y("},
    {"virial_by_slab", virial_by_slab, "virial("},
    {"structure_factor", structure_factor, "factor("},
    {"breadth_first_step", breadth_first_step, "level("},
    {"monte_carlo_tally", monte_carlo_tally, "collisions("}};

std::ostream& operator<<(std::ostream& out, const Application& application) {
  return out << application.name;
}

class ApplicationKernel : public ::testing::TestWithParam<Application> {
 protected:
  // --gtest_repeat draws new orders.
  static KernelReport check(KernelMethod method, bool broken, double seconds) {
    static std::uint64_t seed = 0;
    return GetParam().check(
        {.name = GetParam().name, .method = method, .budget_seconds = seconds, .seed = ++seed},
        broken);
  }
};

TEST_P(ApplicationKernel, IsTracedRightly) {
  const KernelReport right = check(KernelMethod::trace, false, 600);
  if (right.coverage() == 0) GTEST_SKIP() << right;
  EXPECT_TRUE(right.passed()) << right;
  EXPECT_EQ(right.coverage(), 1);
  const KernelReport broken = check(KernelMethod::trace, true, 600);
  EXPECT_THAT(::testing::PrintToString(broken),
              ::testing::HasSubstr(std::string("\nFAIL ") + GetParam().racy_cell));
}

TEST_P(ApplicationKernel, IsCollidedRightly) {
  const double seconds = detail::runs_on_host<Kokkos::DefaultExecutionSpace> ? 0.5 : 10;
  const KernelReport right = check(KernelMethod::collide, false, seconds);
  if (::testing::PrintToString(right).find("known defect sycl-locks-do-nothing") !=
      std::string::npos)
    GTEST_SKIP() << right;
  EXPECT_FALSE(right.failed()) << right;
  const KernelReport broken = check(KernelMethod::collide, true, seconds);
  EXPECT_FALSE(broken.passed()) << broken;
  if (!right.passed() || !broken.failed()) GTEST_SKIP() << right << broken;
}

INSTANTIATE_TEST_SUITE_P(All, ApplicationKernel, ::testing::ValuesIn(applications),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace atomicheck::testing
