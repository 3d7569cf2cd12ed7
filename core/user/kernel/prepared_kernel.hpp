// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// All that needs the user's functor, the user's Kokkos or the user's compiler.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "atomicheck/detail/backend/portable.hpp"
#include "atomicheck/detail/result/environment.hpp"
#include "atomicheck/kernel_report.hpp"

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
};

// An order of `count` iterations from `first`. The stride has no factor in common with the count.
struct IterationOrder {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t offset = 0;
  std::int64_t stride = 1;
  bool reversed = false;

  ATOMICHECK_PORTABLE std::int64_t operator[](std::int64_t position) const {
    return first + (offset + (reversed ? count - 1 - position : position) * stride) % count;
  }
};

struct TeamShape {
  int size = 0;  // as it is traced; 0 without teams
  bool any_size = false;
  bool has_one_core = false;  // even at the largest size
  std::size_t barrier_bytes = 0;
  std::size_t scratch_bytes = 0;
};

// The ways to run the functor. An iteration is an index, a point or a team, numbered from 0.
class Launches {
 public:
  virtual ~Launches() = default;

  // As the functor sees it.
  virtual std::string name_of(std::int64_t iteration) const = 0;

  // In the execution space, one iteration at a time.
  virtual void run_alone(const IterationOrder& order) const = 0;
  // With neighbours in the order side by side. Returns the updates that a negative control lost.
  virtual std::uint64_t collide(const IterationOrder& order, int round) const = 0;

  // On the calling thread, if `can_trace`. There is room for two teams at once. Each is first
  // placed in `memory`, which holds its barrier and then its scratch, and joined by its threads.
  virtual void place_team(int /*team*/, std::byte* /*memory*/) {}
  virtual void join_team(int /*team*/, int /*rank*/) {}
  virtual void call(std::int64_t iteration, int team, int rank) = 0;

  std::int64_t iterations = 0;
  TeamShape team_shape;
  bool can_trace = false;
  std::vector<std::int64_t> strides;  // between the iterations of neighbouring points
};

struct PreparedKernel {
  Launches* launches = nullptr;
  std::span<std::byte> functor;  // the launches' own copy
  std::vector<Output> outputs;
  std::string space;
  int threads = 1;
  Environment environment;

  std::shared_ptr<std::byte> (*allocate)(std::size_t size) = nullptr;
  void (*upload)(std::byte* to, const std::byte* from, std::size_t size) = nullptr;
  void (*download)(std::byte* to, const std::byte* from, std::size_t size) = nullptr;
  // On the host, to see what Kokkos makes of it.
  void (*atomic_increment)(std::int32_t* cell) = nullptr;
  // The lock that Kokkos's atomics take on the host, for a type that the processor cannot update.
  std::int32_t* (*lock_of)(void* cell) = nullptr;
};

KernelReport check_prepared(const KernelOptions& options, const PreparedKernel& kernel);

}  // namespace atomicheck::detail
