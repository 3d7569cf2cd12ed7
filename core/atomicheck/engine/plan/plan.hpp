// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Plans turn a call into scripts: races of a shape for which an exact oracle exists.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "atomicheck/engine/oracle/linearizations.hpp"
#include "atomicheck/engine/script.hpp"
#include "atomicheck/engine/target.hpp"
#include "atomicheck/model/race_operands.hpp"

namespace atomicheck::detail {

// The call under test and the size of its race.
struct RaceShape {
  // Each `level` has four times the work of the last: more steps on a host, more threads on a
  // device.
  RaceShape(const Target& tested, Call call_under_test, int level, Random& draws);

  // Whether the race may have this call, which is the tested one or of no broken operation.
  bool may_use(Call other) const;
  // A call that writes and shows the old value: an exchange, unless that is broken.
  Call witness() const;

  const Target& target;
  const TypeModel& type;
  Call call;
  Random& random;
  bool on_device;
  int threads;
  int steps;                              // per thread
  std::uint64_t excluded_operations = 0;  // as in Effort
};

constexpr std::uint64_t bit_of(Op op) { return std::uint64_t{1} << static_cast<int>(op); }

enum class Layout : std::uint8_t { one_cell, adjacent, per_line, random, some_lanes };
enum class Rivals : std::uint8_t { same_call, other_calls, exchange_burst };

// Whether the call has a result that some order of calls must explain.
bool can_race(const TypeModel& type, Call call);

std::string name_of(Layout layout);
int stride_of(Layout layout, const TypeModel& type);
// How many cells the threads of a history or a total share.
int cells_of(Layout layout, const RaceShape& shape);

// Gives the threads of each small episode their place, and on a host a barrier to start from.
class ThreadGroups {
 public:
  ThreadGroups(const RaceShape& shape, int members, int steps_per_episode, bool apart);

  Script blank_script() const;
  int episodes() const { return groups_ * rows_; }
  int thread(int episode, int member) const;
  int position(int episode) const { return episode / groups_ * steps_; }
  void add_barrier(Script& script, int episode) const;

 private:
  const RaceShape& shape_;
  int members_;
  int steps_;
  int groups_;
  int rows_;
  bool apart_;  // on a device: in different warps and blocks, not in neighbouring lanes
};

// Puts one part per member on the cell, and expectations that the outcome is one of `sums`.
void add_episode(Script& script, const ThreadGroups& groups, int episode, int first_member,
                 std::uint32_t cell, std::span<const ThreadCalls> parts,
                 std::span<const std::uint64_t> sums);

// Makes all threads of a host meet every so many steps.
void keep_in_step(Script& script, const RaceShape& shape);

// A few threads and a few calls per fresh cell, judged against every order. Suits any call.
// Herlihy and Wing, "Linearizability", TOPLAS 12(3), 1990.
Script plan_linearizability(const RaceShape& shape, Rivals rivals);

// Threads run freely on long-lived cells, judged by the balance. The call must show its old value.
bool suits_history(const RaceShape& shape);
Script plan_history(const RaceShape& shape, Layout layout, Rivals rivals);

// As many commuting updates as a cell has room for, judged by the total. Suits any update.
Script plan_total(const RaceShape& shape, Layout layout);

// All threads make one and the same call, which compilers may merge across a warp.
Script plan_uniform(const RaceShape& shape);

// Readers watch a wide cell while writers move it between a few known values.
Script plan_tearing(const RaceShape& shape);

// Each thread owns a narrow cell, next to guard bytes and to another thread's cell.
Script plan_neighbours(const RaceShape& shape);

}  // namespace atomicheck::detail
