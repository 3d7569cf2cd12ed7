// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// All that needs the user's functor, the user's Kokkos or the user's compiler.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "atomicheck/kernel_report.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/user/kernel/isolated_launch.hpp"
#include "atomicheck/user/kernel/iteration_order.hpp"

namespace atomicheck::detail {

// What a View's values consist of. The members of a struct are not known.
enum class MemberKind : std::uint8_t { signed_integer, unsigned_integer, floating, unknown };

struct Output {
  std::string label;
  std::span<std::byte> bytes;       // from its first cell to its last
  std::span<std::byte> allocation;  // larger for a subview, and empty if it is unmanaged
  std::span<std::byte> handle;      // the View object itself, which a functor may refer to
  std::size_t value_size = 0;
  std::size_t member_size = 0;
  MemberKind member = MemberKind::unknown;
  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides;
  bool per_thread = false;
  bool is_listed = true;  // otherwise it is a whole allocation that the functor reaches
};

template <class T>
void describe_number(Output& output) {
  output.value_size = output.member_size = sizeof(T);
  output.member = std::is_floating_point_v<T> ? MemberKind::floating
                  : std::is_signed_v<T>       ? MemberKind::signed_integer
                                              : MemberKind::unsigned_integer;
}

struct TeamShape {
  int size = 0;  // that the policy fixes, if it does
  bool any_size = false;
  bool has_one_core = false;     // even at the largest size
  std::size_t bytes_of_one = 0;  // that a host's team of one thread needs, with its scratch
};

// The ways to run the functor for collisions.
class Launches {
 public:
  virtual ~Launches() = default;

  // In the execution space, one iteration at a time.
  virtual void run_alone(const IterationOrder& order) const = 0;
  // With neighbours in the order side by side. Returns the updates that a negative control lost.
  virtual std::uint64_t collide(const IterationOrder& order, int round) const = 0;
  // On the calling thread and with no launch, if `can_run_here`. An empty order only wakes the
  // backend, whose runtime may have to start again in a child process.
  virtual void run_here(const IterationOrder& order, std::byte* team_memory) const = 0;

  TeamShape team_shape;
  bool can_run_here = false;
  std::vector<std::int64_t> strides;  // between the iterations of neighbouring points
};

enum class LaunchPattern : std::uint8_t { loop, reduce, scan };

struct PreparedKernel {
  LaunchPattern pattern = LaunchPattern::loop;
  std::int64_t iterations = 0;
  bool has_teams = false;
  std::span<std::byte> functor;  // the launches' own copy, if there are any
  std::vector<Output> outputs;
  std::string space;
  bool runs_on_host = true;
  int threads = 1;
  Environment environment;

  // With the race checker.
  race::IsolatedResult (*run_isolated)(const race::IsolatedLaunch& request) = nullptr;
  std::function<void()> launch;
  // Without it, for a parallel_for.
  const Launches* launches = nullptr;
  double (*measure_slowdown)() = nullptr;

  std::shared_ptr<std::byte> (*allocate)(std::size_t size) = nullptr;
  void (*upload)(std::byte* to, const std::byte* from, std::size_t size) = nullptr;
  void (*download)(std::byte* to, const std::byte* from, std::size_t size) = nullptr;
  // Always false for a kernel of the host.
  bool (*is_device_memory)(const void* address) = nullptr;
  // Kokkos's record of an allocation, and the header before its data.
  Output (*describe_record)(const void* record) = nullptr;
  std::size_t header_size = 0;
};

KernelReport check_prepared(const KernelOptions& options, const PreparedKernel& kernel);

}  // namespace atomicheck::detail
