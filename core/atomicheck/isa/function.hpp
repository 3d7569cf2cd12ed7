// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The instructions of one function, the paths between them, and where their values come from.
// Lines are read only when a question reaches them, since most functions have no atomic.

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>

#include "atomicheck/isa/instruction.hpp"

namespace atomicheck::detail::codegen {

// Of instructions in their function. A negative one stands for an argument.
using Positions = std::set<int>;

// Whether the disassembler printed it for bytes that are no instruction that it knows.
bool is_undecoded(std::string_view line);

class Function {
 public:
  Function(Isa isa, std::string target) : isa_(isa), target_(std::move(target)) {}

  // The symbol is empty if it has none. If it is not whole, it may be several, or a part of one.
  void start(std::string_view symbol, std::uint64_t address, bool is_whole = true);
  // The addresses rise, except in PTX, where they only tell the source line. A line that ends in a
  // colon is a label.
  void add(std::uint64_t address, std::string_view line);

  Isa isa() const { return isa_; }
  const std::string& symbol() const { return symbol_; }
  std::uint64_t start_address() const { return start_; }
  int size() const { return static_cast<int>(lines_.size()); }
  std::uint64_t address(int at) const { return lines_[at].address; }
  std::string_view line(int at) const { return {&text_[lines_[at].start], lines_[at].size}; }
  // Those whose text may be an atomic.
  const std::vector<int>& candidates() const { return candidates_; }
  const Instruction& operator[](int at);

  enum class Direction : std::uint8_t { forward, backward };
  std::vector<int> neighbours(int at, Direction direction);
  // Visits each instruction that a path leads to from `from`, the nearest first and at most `limit`
  // of them. A path ends where `visit` returns false.
  void walk(int from, Direction direction, int limit, const std::function<bool(int)>& visit);

  // Handwritten code keeps tables among its instructions. They show by bytes that are no
  // instruction, and that no path leads to.
  bool is_data(int at);

  // The negative position that stands for what a register holds on entry.
  static int argument_in(const std::string& name);
  // The instructions that may have last written these registers before `at`. A register's argument
  // is among them if no path writes it, or with `on_any_path`, if one does not.
  Positions definitions(int at, const Registers& registers, bool on_any_path = false);
  // The same, but through copies to where the values were loaded or computed.
  Positions origins(int at, const Registers& registers);
  // All that takes part in computing them, back to the loads and atomics.
  Positions slice(int at, const Registers& registers);
  // The constants that an instruction may read.
  std::set<std::int64_t> constants(int at);

 private:
  struct Line {
    std::uint64_t address;
    std::size_t start;
    std::size_t size;
    const Instruction* instruction;
  };

  int target_of(int branch);
  void link();
  void find_data();
  Positions follow(int at, const Registers& registers, bool only_copies);

  Isa isa_;
  std::string target_;
  std::string symbol_;
  std::uint64_t start_ = 0;
  bool is_whole_ = true;
  std::vector<bool> is_data_;  // empty until it is asked for
  std::string text_;
  std::vector<Line> lines_;
  std::vector<int> candidates_;
  std::map<std::string, int> labels_;
  std::deque<Instruction> instructions_;
  // These three are empty until a path is asked for.
  std::vector<bool> falls_through_;
  std::set<std::pair<int, int>> jumps_;       // from and to
  std::set<std::pair<int, int>> jumps_back_;  // to and from
};

inline bool overlap(const Positions& some, const Positions& others) {
  return std::any_of(some.begin(), some.end(), [&](int at) { return others.contains(at); });
}

}  // namespace atomicheck::detail::codegen
