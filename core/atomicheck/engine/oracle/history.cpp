// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/oracle/history.hpp"

#include <bit>
#include <numeric>
#include <unordered_map>

namespace atomicheck::detail {
namespace {

struct Edge {
  Value before;
  Value after;
};

Edge edge_of(const Script& script, const Recording& recording, std::size_t step) {
  const Invocation invocation = script.invocation(step);
  const Value returned = recording.returned[step];
  const bool returned_new = invocation.call.form == Form::op_fetch;
  const Call call{returned_new ? inverse(invocation.call.op) : invocation.call.op, Form::discard};
  const Value other =
      script.type->effect(call, returned, invocation.operand, invocation.expected).stored;
  return returned_new ? Edge{other, returned} : Edge{returned, other};
}

// Nodes are (cell, value) pairs, kept by digest in an open hash table.
class Graph {
 public:
  explicit Graph(std::size_t most_nodes)
      : digests_(std::bit_ceil(2 * most_nodes)),
        surplus_(digests_.size()),
        parent_(digests_.size()) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::size_t node(std::uint64_t digest) {
    digest |= 1;  // zero marks a free slot
    std::size_t slot = (digest >> 1) & (digests_.size() - 1);
    while (digests_[slot] != 0 && digests_[slot] != digest)
      slot = (slot + 1) & (digests_.size() - 1);
    digests_[slot] = digest;
    return slot;
  }

  void connect(std::size_t from, std::size_t to) {
    leave(from);
    enter(to);
    parent_[root(from)] = root(to);
  }
  void enter(std::size_t node) { ++surplus_[node]; }
  void leave(std::size_t node) { --surplus_[node]; }
  bool is_overdrawn(std::size_t node) const { return surplus_[node] < 0; }

  std::size_t root(std::size_t node) {
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }

 private:
  std::vector<std::uint64_t> digests_;
  std::vector<int> surplus_;
  std::vector<std::size_t> parent_;
};

}  // namespace

// Edges form a path exactly when every node is left as often as it is entered, and all hang
// together.
std::optional<HistoryBreak> find_break(const Script& script, const Recording& recording) {
  const TypeModel& type = *script.type;
  Graph graph(2 * (script.steps.size() + script.cells.size()));
  const auto node = [&](std::uint32_t cell, const Value& value) {
    return graph.node(type.digest(value, cell));
  };
  const auto last = [&](std::uint32_t cell) {
    return Value::at(&recording.image[cell], type.size);
  };

  std::vector<std::uint32_t> busy;
  std::vector<std::size_t> seen(script.steps.size());
  for (std::uint32_t step = 0; step < script.steps.size(); ++step) {
    if (script.steps[step].idle) continue;
    const std::uint32_t cell = script.steps[step].cell;
    const Edge edge = edge_of(script, recording, step);
    busy.push_back(step);
    seen[step] = node(cell, edge.before);
    graph.connect(seen[step], node(cell, edge.after));
  }
  for (const std::uint32_t cell : script.cells) {
    graph.enter(node(cell, script.first(cell)));
    graph.leave(node(cell, last(cell)));
  }

  const auto judge = [&](std::uint32_t cell, std::size_t at) -> std::optional<HistoryBreak::Kind> {
    if (graph.root(at) != graph.root(node(cell, script.first(cell)))) {
      return HistoryBreak::Kind::never_held;
    }
    if (graph.is_overdrawn(at)) return HistoryBreak::Kind::read_too_often;
    return std::nullopt;
  };
  // A lost update cuts off all that follows it, so an overdrawn node is the better witness.
  for (const bool overdrawn_only : {true, false}) {
    for (const std::uint32_t step : busy) {
      if (overdrawn_only && !graph.is_overdrawn(seen[step])) continue;
      const std::uint32_t cell = script.steps[step].cell;
      const auto kind = judge(cell, seen[step]);
      if (!kind) continue;
      HistoryBreak found{*kind, cell, edge_of(script, recording, step).before, {}};
      for (const std::uint32_t other : busy) {
        if (seen[other] == seen[step]) found.steps.push_back(other);
      }
      return found;
    }
  }
  for (const std::uint32_t cell : script.cells) {
    if (const auto kind = judge(cell, node(cell, last(cell))))
      return {{*kind, cell, last(cell), {}}};
  }
  return std::nullopt;
}

int count_handovers(const Script& script, const Recording& recording) {
  struct Visits {
    int writes = 0;
    bool written_by_first_half = false;
    bool replaced_by_first_half = false;
    bool replaced = false;
  };
  std::unordered_map<std::uint64_t, Visits> values;
  for (std::uint32_t step = 0; step < script.steps.size(); ++step) {
    const Edge edge = edge_of(script, recording, step);
    if (script.steps[step].idle || script.type->same(edge.before, edge.after)) continue;
    const bool first_half = static_cast<int>(step) / script.steps_per_thread < script.threads / 2;
    Visits& after = values[script.type->digest(edge.after, script.steps[step].cell)];
    ++after.writes;
    after.written_by_first_half = first_half;
    Visits& before = values[script.type->digest(edge.before, script.steps[step].cell)];
    before.replaced = true;
    before.replaced_by_first_half = first_half;
  }
  int handovers = 0;
  for (const auto& [digest, visits] : values) {
    const bool crossed = visits.written_by_first_half != visits.replaced_by_first_half;
    if (visits.writes == 1 && visits.replaced && crossed) ++handovers;
  }
  return handovers;
}

}  // namespace atomicheck::detail
