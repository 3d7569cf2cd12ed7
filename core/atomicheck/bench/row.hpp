// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A benchmark row as plain data. Nothing here knows Kokkos or Google Benchmark.

#include <unistd.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "atomicheck/bench/reduce_cases.hpp"
#include "atomicheck/engine/effort.hpp"
#include "atomicheck/engine/space/together.hpp"
#include "atomicheck/results/measurement.hpp"

namespace atomicheck::detail::bench {

// The work of one launch, with its memory allocated. Only `launch` is timed.
struct Work {
  std::function<void()> reset;
  std::function<void()> launch;  // returns when it is done
  std::function<bool()> is_right;
};

struct Row {
  RowName name;
  std::string peer;
  bool by_default = false;
  std::int64_t most_items = 0;
  bool scales = true;      // whether a slow row may do fewer items
  int item_bytes = 0;      // if its rate is given in bytes
  Seconds least_budget{};  // a row that scales may take so long for one launch
  std::function<Work(std::int64_t items)> prepare = {};
  std::function<void()> require = [] {};  // throws an InputError if the row cannot run here
  std::function<double()> barrier_seconds = [] { return 0.0; };  // 0 off the host's threads
  std::function<void()> empty_launch = {};                       // only on a device
  std::function<ThreadIds()> thread_ids = [] {
    return ThreadIds{gettid()};
  };  // that must be running
};

using Rows = std::vector<Row>;

struct StreamOptions {
  std::string datatype;  // empty: all
  std::optional<std::uint64_t> buffer_bytes;
  int block_size = 512;
};

// These need Kokkos to be running. types.cpp defines the first, for each share of the types.
template <int Share>
void add_share_of_types(std::map<int, Rows>& rows_by_type,
                        const std::optional<UserProblem>& problem);
void add_limits(Rows& rows);
void add_scatters(Rows& rows);
void add_probes_of_disturbances(Rows& rows);
// Throws an InputError for a type that this build does not have.
void add_streams(Rows& rows, const StreamOptions& options);

// The hand-written add that stands for the hardware's speed at atomics.
inline std::string reference_row(const std::string& space, const std::string& sharing) {
  return "cost/space:" + space + "/subject:native/op:add/form:fetch_op/type:int/cell:" + sharing;
}

}  // namespace atomicheck::detail::bench
