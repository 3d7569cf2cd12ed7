// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/function.hpp"

#include "atomicheck/isa/text.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::codegen {
namespace {

// These bound the time for one atomic in a huge function.
constexpr int farthest_definition = 4000;
constexpr std::size_t largest_slice = 100;

bool may_be_atomic(Isa isa, std::string_view line) {
  const auto calls_runtime = [&] {
    return contains_any(line, {"__aarch64_", "GOMP_", "__kmpc_", "omp_", "atomic_"});
  };
  switch (isa) {
    case Isa::x86_64:
      if (line[0] == 'j' || line.starts_with("call")) return calls_runtime();
      if (line.starts_with("cmp") && contains(line, "xadd")) return true;
      return starts_with_any(line, {"lock", "xchg", "aadd", "aand", "aor", "axor"}) ||
             is_undecoded(line);
    case Isa::arm64:
      if (line[0] == 'b') return calls_runtime();
      return is_undecoded(line) ||
             (starts_with_any(line, {"ld", "st", "swp", "cas", "rcw"}) &&
              !starts_with_any(line, {"ldr", "ldp", "ldur", "str", "stp", "stur"}));
    case Isa::ppc64le: return contains(line, "arx");
    case Isa::ptx: return contains_any(line, {"atom.", "red.", "cp.reduce."});
    case Isa::sass: return contains_any(line, {"ATOM", "RED"});
    case Isa::amd: return line.starts_with("ds_") || contains(line, "_atomic_");
  }
  return true;
}

bool may_change_path(Isa isa, std::string_view line) {
  if (isa == Isa::x86_64) return line[0] == 'j' || starts_with_any(line, {"re", "ud2", "notrack"});
  return isa != Isa::arm64 || starts_with_any(line, {"b", "cb", "tb", "ret"});
}

}  // namespace

bool is_undecoded(std::string_view line) {
  return line.starts_with(".inst") || line.ends_with("<unknown>") || contains(line, "(bad)");
}

void Function::start(std::string_view symbol, std::uint64_t address, bool is_whole) {
  Function next(isa_, target_);
  next.symbol_ = symbol;
  next.start_ = address;
  next.is_whole_ = is_whole;
  *this = std::move(next);
}

void Function::add(std::uint64_t address, std::string_view line) {
  if (line.ends_with(':')) labels_[std::string(up_to(line, ":"))] = size();
  if (line.empty() || line.ends_with(':')) return;
  if (may_be_atomic(isa_, line)) candidates_.push_back(size());
  lines_.push_back({address, text_.size(), line.size(), nullptr});
  text_ += line;
}

const Instruction& Function::operator[](int at) {
  static const Instruction argument;
  if (at < 0) return argument;
  const Instruction*& known = lines_[at].instruction;
  if (known == nullptr)
    known = &instructions_.emplace_back(read_instruction(isa_, line(at), target_));
  return *known;
}

// The function's size for one that lies outside.
int Function::target_of(int branch) {
  const Instruction& instruction = (*this)[branch];
  if (const auto label = labels_.find(instruction.name); label != labels_.end())
    return label->second;
  const std::optional<std::uint64_t> wanted =
      instruction.distance ? std::optional<std::int64_t>(address(branch) + *instruction.distance)
                           : number_in("0x" + instruction.name);
  const auto found = std::partition_point(lines_.begin(), lines_.end(),
                                          [&](const Line& one) { return one.address < wanted; });
  return found != lines_.end() && found->address == wanted
             ? static_cast<int>(found - lines_.begin())
             : size();
}

void Function::link() {
  falls_through_.assign(lines_.size(), true);
  for (int at = 0; at < size(); ++at) {
    if (!may_change_path(isa_, line(at))) continue;
    const Instruction& instruction = (*this)[at];
    falls_through_[at] = !instruction.leaves() || instruction.conditional;
    // SASS keeps what a kernel calls inside the kernel.
    if (instruction.is != Is::branch && (instruction.is != Is::call || isa_ != Isa::sass)) continue;
    if (const int to = target_of(at); to < size()) {
      jumps_.emplace(at, to);
      jumps_back_.emplace(to, at);
    }
  }
}

std::vector<int> Function::neighbours(int at, Direction direction) {
  if (falls_through_.empty()) link();
  std::vector<int> found;
  const bool is_forward = direction == Direction::forward;
  if (is_forward && at + 1 < size() && falls_through_[at]) found.push_back(at + 1);
  if (!is_forward && at > 0 && falls_through_[at - 1]) found.push_back(at - 1);
  const auto& jumps = is_forward ? jumps_ : jumps_back_;
  for (auto jump = jumps.lower_bound({at, 0}); jump != jumps.end() && jump->first == at; ++jump)
    found.push_back(jump->second);
  return found;
}

void Function::walk(int from, Direction direction, int limit,
                    const std::function<bool(int)>& visit) {
  std::vector<int> queue = neighbours(from, direction);
  std::vector<bool> visited(lines_.size());
  for (std::size_t next = 0; next < queue.size() && limit > 0; ++next) {
    const int at = queue[next];
    if (visited[at]) continue;
    visited[at] = true;
    --limit;
    if (!visit(at)) continue;
    for (const int further : neighbours(at, direction)) queue.push_back(further);
  }
}

void Function::find_data() {
  const bool may_have_data =
      is_host(isa_) && is_whole_ &&
      std::ranges::any_of(candidates_, [&](int at) { return is_undecoded(line(at)); });
  is_data_.assign(lines_.size(), may_have_data);
  if (!may_have_data) return;
  bool jumps_anywhere = false;
  const auto reach = [&](int at) {
    is_data_[at] = false;
    jumps_anywhere |= (line(at).starts_with("jmp") && contains(line(at), "*")) ||
                      starts_with_any(line(at), {"br\t", "bra"});
    return true;
  };
  reach(0);
  walk(0, Direction::forward, size(), reach);
  if (jumps_anywhere) is_data_.assign(lines_.size(), false);
}

bool Function::is_data(int at) {
  if (is_data_.empty()) find_data();
  return is_data_[at];
}

int Function::argument_in(const std::string& name) {
  return -1 - static_cast<int>(std::hash<std::string>()(name) >> 2 & 0xfffffff);
}

Positions Function::definitions(int at, const Registers& registers, bool on_any_path) {
  Positions found;
  for (const std::string& name : registers) {
    bool is_written = false;
    bool reaches_entry = at == 0;
    walk(at, Direction::backward, farthest_definition, [&](int earlier) {
      const Instruction& instruction = (*this)[earlier];
      const bool writes = is_among(name, instruction.writes);
      if (writes) found.insert(earlier);
      is_written |= writes;
      reaches_entry |= earlier == 0 && !writes;
      return !writes || instruction.may_not_write;
    });
    if (!is_written || (on_any_path && reaches_entry)) found.insert(argument_in(name));
  }
  return found;
}

Positions Function::follow(int at, const Registers& registers, bool only_copies) {
  Positions seen = definitions(at, registers);
  Positions ends;
  std::vector<int> queue(seen.begin(), seen.end());
  for (std::size_t next = 0; next < std::min(queue.size(), largest_slice); ++next) {
    const Instruction& instruction = (*this)[queue[next]];
    if (instruction.reads.empty() || instruction.is == Is::atomic ||
        (only_copies && instruction.computes != Computes::copy)) {
      ends.insert(queue[next]);
      continue;
    }
    for (const int earlier : definitions(queue[next], instruction.reads)) {
      if (seen.insert(earlier).second) queue.push_back(earlier);
    }
  }
  return only_copies ? ends : seen;
}

Positions Function::origins(int at, const Registers& registers) {
  return follow(at, registers, true);
}

Positions Function::slice(int at, const Registers& registers) {
  return follow(at, registers, false);
}

std::set<std::int64_t> Function::constants(int at) {
  std::set<std::int64_t> found((*this)[at].constants.begin(), (*this)[at].constants.end());
  for (const int origin : origins(at, (*this)[at].reads)) {
    const Instruction& instruction = (*this)[origin];
    if (instruction.computes == Computes::copy && !instruction.constants.empty())
      found.insert(instruction.constants.back());
  }
  return found;
}

}  // namespace atomicheck::detail::codegen
