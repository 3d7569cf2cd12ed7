// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/listing.hpp"

#include <algorithm>

#include "atomicheck/isa/function.hpp"
#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {

// Only labels start in the first column. Empty if the line has none.
std::string_view label_of(std::string_view line) {
  const std::size_t end = line.find_first_of(": \t");
  return end != std::string_view::npos && line[end] == ':' ? line.substr(0, end) : "";
}

struct Pointer {
  Place place = Place::none;
  bool is_displaced = false;

  bool operator==(const Pointer&) const = default;
};

// Where paths meet that point to different places, the pointer is no longer followed.
Pointer merged(const std::optional<Pointer>& known, const Pointer& more) {
  if (!known) return more;
  return {known->place == more.place ? more.place : Place::frame,
          known->is_displaced || more.is_displaced};
}

// Fills in the places of a function's steps.
class AddressFollower {
 public:
  AddressFollower(Function& function, int pointers)
      : function_(function), convention_(convention_of(function.isa())) {
    written_[Function::argument_in(convention_.arguments[0])] = {Place::first};
    if (pointers > 1) written_[Function::argument_in(convention_.arguments[1])] = {Place::second};
    written_[Function::argument_in(convention_.stack)] = {Place::frame};
    if (function.isa() != Isa::ppc64le) return;
    // The table of contents, and the function's own address from which that is computed.
    for (const char* name : {"r2", "r12"}) written_[Function::argument_in(name)] = {Place::frame};
  }

  // Loops bring pointers back, so it goes round until nothing changes.
  void follow(Listing& listing) {
    for (std::map<int, Pointer> earlier; earlier != written_;) {
      earlier = written_;
      const auto visit = [&](int at) {
        const Pointer result = follow(listing[at], at);
        written_[at] = merged(known(at), result);
        return true;
      };
      visit(0);
      function_.walk(0, Function::Direction::forward, function_.size(), visit);
    }
  }

 private:
  std::optional<Pointer> known(int position) const {
    if (const auto found = written_.find(position); found != written_.end()) return found->second;
    return position < 0 ? std::optional(Pointer()) : std::nullopt;
  }

  Pointer sum_of(int at, Registers names) {
    std::erase(names, "flags");
    Pointer sum{Place::none, names.size() > 1};
    for (const std::string& name : names) {
      std::optional<Pointer> term;
      for (const int earlier : function_.definitions(at, {name}, true)) {
        if (const std::optional<Pointer> more = known(earlier)) term = merged(term, *more);
      }
      sum.place = std::max(sum.place, term.value_or(sum).place);
      sum.is_displaced |= term.value_or(sum).is_displaced;
    }
    return sum;
  }

  // Returns where the registers point that the step writes.
  Pointer follow(Step& step, int at) {
    Instruction& instruction = step.instruction;
    const bool calls = instruction.is == Is::call;
    if (instruction.order_is_argument || (calls && instruction.name.starts_with("mem"))) {
      // memcpy has the cell in either place, and so has libatomic.
      step.accesses = sum_of(at, {convention_.arguments[0], convention_.arguments[1]}).place;
      return {};
    }
    if (calls) return {};
    Pointer address = sum_of(at, instruction.address);
    if (std::ranges::any_of(instruction.reads, is_slot) ||
        std::ranges::any_of(instruction.writes, is_slot))
      address.place = Place::frame;
    Pointer result = sum_of(at, instruction.reads);
    result.is_displaced |= instruction.computes != Computes::copy;
    // An address in the table may be loaded, from the GOT.
    if (contains(step.line, lock_table)) {
      result.place = Place::lock;
    } else {
      step.accesses = address.place;
      step.is_displaced = address.is_displaced || instruction.moves_address;
    }
    // What an atomic is given need not be followed, and what it returns is no address.
    if (instruction.is == Is::atomic && step.accesses > Place::frame) return {};
    step.operands = result.place;
    if (step.accesses == Place::frame) result.place = Place::frame;
    // The readers know only moves, but x86 computes from memory and Arm has loads of vectors.
    if (instruction.is == Is::other && step.accesses > Place::frame) {
      instruction.is = instruction.writes_memory ? Is::store : Is::load;
      if (function_.isa() == Isa::x86_64)
        set_orders(instruction, !instruction.writes_memory, instruction.writes_memory);
    }
    return result.place == Place::none ? Pointer() : result;
  }

  Function& function_;
  Convention convention_;
  std::map<int, Pointer> written_;  // by the instructions that have been reached, and the arguments
};

}  // namespace

std::map<std::string_view, std::string_view> find_functions(std::string_view text,
                                                            std::string_view word) {
  std::map<std::string_view, std::string_view> functions;
  std::string_view* body = nullptr;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string_view label = line.starts_with("_Z") ? label_of(line) : "";
    if (!label.empty()) {
      body = contains(label, word) ? &(functions[label] = text) : nullptr;
    } else if (body != nullptr && line.starts_with("\t.size")) {
      *body = body->substr(0, line.data() - body->data());
      body = nullptr;
    }
  }
  return functions;
}

Listing read_listing(std::string_view text, Isa isa, int pointers) {
  Function function(isa, "");
  std::string prefix;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    // Only POWER branches by a distance, and its instructions have four bytes.
    const std::uint64_t address = 4 * function.size();
    if (const std::string_view label = label_of(line); !label.empty()) {
      function.add(address, line.substr(0, label.size() + 1));
      line.remove_prefix(label.size() + 1);
    }
    line = without_blanks(line);
    if (line.empty() || starts_with_any(line, {".", "#", "/"})) continue;
    // Some compilers give x86's prefix a line of its own.
    if (line != "lock") function.add(address, prefix.append(line));
    prefix = line == "lock" ? "lock " : "";
  }
  Listing listing;
  for (int at = 0; at < function.size(); ++at) {
    const std::vector<int> next = function.neighbours(at, Function::Direction::forward);
    Step& step = listing.emplace_back(
        Step{function[at], std::string(function.line(at)), {next.begin(), next.end()}});
    // The ways that leave the function are returns and tail calls.
    step.next.resize(function[at].leaves() && function[at].conditional ? 2 : 1, function.size());
  }
  if (!listing.empty()) AddressFollower(function, pointers).follow(listing);
  return listing;
}

}  // namespace atomicheck::detail::codegen
