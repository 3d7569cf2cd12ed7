// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace atomicheck {
namespace detail {
struct KernelFindings;
}

// docs/unit-tests.md describes the methods. `trace` is the exact one, which `automatic` is with
// atomicheck::race_check linked.
enum class KernelMethod { automatic, trace, collide };

struct KernelOptions {
  std::string name = "kernel";
  // Says whether the outputs hold a right result. Collisions need it if that depends on the order.
  std::function<bool()> predicate = nullptr;
  KernelMethod method = KernelMethod::automatic;
  // A kernel that needs longer is stopped, and gets no pass. The default is 30, and for collisions
  // it grows with the slowdown of the device.
  std::optional<double> budget_seconds = std::nullopt;
  // The kernel is meant to be right at every team size, as Kokkos::AUTO says too.
  bool any_team_size = false;
  std::uint64_t seed = 1;
};

// How one output differs between orders of the iterations.
struct Variation {
  std::string view;
  double largest_difference = 0;  // in a floating number
  double largest_magnitude = 0;
  bool depends_on_order = false;  // by more than rounding
};

struct HotCell {
  std::string cell;  // such as "rho(7)"
  double share = 0;  // of the iterations that update it, from 0 to 1
};

// What check_kernel found.
class KernelReport {
 public:
  explicit KernelReport(std::shared_ptr<const detail::KernelFindings> findings)
      : findings_(std::move(findings)) {}

  // If neither holds there is no verdict, and the printed report says why.
  bool passed() const;
  bool failed() const;
  KernelMethod method() const;
  // The share of the iterations that was examined, from 0 to 1.
  double coverage() const;
  const std::vector<Variation>& variations() const;
  const std::vector<HotCell>& hottest_cells() const;
  // As a results file for atomicheck-gate. Throws a std::runtime_error if it cannot be written.
  void save(const std::string& path) const;

  friend std::ostream& operator<<(std::ostream& out, const KernelReport& report);

 private:
  std::shared_ptr<const detail::KernelFindings> findings_;
};

}  // namespace atomicheck
