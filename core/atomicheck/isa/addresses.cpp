// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A forward data-flow analysis of which registers point where.

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>

#include "atomicheck/isa/host.hpp"
#include "atomicheck/isa/listing.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace addresses {

using Is = Instruction::Is;

struct Pointer {
  Place place = Place::none;
  bool is_displaced = false;

  bool operator==(const Pointer&) const = default;
};

constexpr int register_count = 32;
using Registers = std::array<Pointer, register_count>;

struct Convention {
  int first_argument;
  int second_argument;
  int result;
  int stack;
};

constexpr Convention convention_of(Isa isa) {
  return isa == Isa::x86_64  ? Convention{7, 6, 0, 4}
         : isa == Isa::arm64 ? Convention{0, 1, 0, 31}
                             : Convention{3, 4, 3, 1};
}

// -1 unless the word is one of the letters and a number. x86 may have a size after that.
int numbered(std::string_view word, std::string_view letters) {
  int number = -1;
  if (word.size() > 1 && letters.find(word.front()) != std::string_view::npos)
    std::from_chars(word.data() + 1, word.data() + word.size(), number);
  return number < register_count ? number : -1;
}

int register_named(std::string_view word, Isa isa) {
  if (isa == Isa::arm64) return word == "sp" ? convention_of(isa).stack : numbered(word, "wx");
  if (word.starts_with('%')) word.remove_prefix(1);
  if (isa == Isa::x86_64 && word.size() == 3 && (word.front() == 'r' || word.front() == 'e')) {
    constexpr std::array<std::string_view, 8> names{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    const auto* const found = std::find(names.begin(), names.end(), word.substr(1));
    if (found != names.end()) return static_cast<int>(found - names.begin());
  }
  return numbered(word, "r");
}

// An instruction's registers, by their part in it.
struct Operands {
  std::vector<int> address;
  std::vector<int> read;
  std::vector<int> written;
  bool copies = false;
  bool stores = false;
  bool writes_back = false;  // to the register of its address
};

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return text.starts_with(start); });
}

void add_registers(std::vector<int>& to, std::string_view operand, Isa isa) {
  for (const int number : registers_in(operand, isa)) to.push_back(number);
}

// The last operand is the destination, and for most instructions a source too.
Operands x86_operands(HostText text) {
  if (text.mnemonic == "lock") text.shift();
  Operands operands;
  operands.copies = starts_with_any(text.mnemonic, {"mov", "vmov"});
  const bool is_lea = text.mnemonic.starts_with("lea");
  const bool writes = !starts_with_any(text.mnemonic, {"cmp", "test", "push", "fld", "fadd", "fsub",
                                                       "fmul", "fdiv", "div", "idiv", "mul"});
  for (int index = 0; !text.operand(index).empty(); ++index) {
    const std::string_view operand = text.operand(index);
    const bool is_destination = writes && text.operand(index + 1).empty();
    if (operand.find('(') != std::string_view::npos && !is_lea) {
      add_registers(operands.address, operand, Isa::x86_64);
      operands.stores = is_destination;
      continue;
    }
    if (is_destination) add_registers(operands.written, operand, Isa::x86_64);
    if (!is_destination || !(operands.copies || is_lea))
      add_registers(operands.read, operand, Isa::x86_64);
  }
  return operands;
}

// On Arm and POWER the destination is first, and an address is last.
Operands risc_operands(const HostText& text, const Instruction& instruction, Isa isa) {
  Operands operands;
  operands.copies = text.mnemonic == "mov" || text.mnemonic == "mr";
  const std::size_t address = isa == Isa::arm64       ? text.operands.find('[')
                              : instruction.bits != 0 ? text.operands.find(',')
                                                      : std::string_view::npos;
  if (address != std::string_view::npos &&
      (isa != Isa::arm64 || starts_with_any(text.mnemonic, {"ld", "st", "cas", "swp"}))) {
    add_registers(operands.address, text.operands.substr(address), isa);
    operands.stores = starts_with_any(text.mnemonic, {"st", "pst"});
    operands.writes_back = isa == Isa::arm64 ? !text.operands.ends_with(']')
                                             : text.mnemonic.find('u') != std::string_view::npos;
    add_registers(operands.stores ? operands.read : operands.written,
                  text.operands.substr(0, address), isa);
    // The status of Arm's store-exclusive.
    if (operands.stores && instruction.exclusive && isa == Isa::arm64) {
      operands.written = registers_in(text.operand(0), isa);
      operands.read = registers_in(text.operand(1), isa);
    }
    return operands;
  }
  const bool writes =
      instruction.is == Is::other &&
      !starts_with_any(text.mnemonic, {"cmp", "cmn", "ccm", "tst", "mtlr", "mtctr"});
  for (int index = 0; !text.operand(index).empty(); ++index)
    add_registers(writes && index == 0 ? operands.written : operands.read, text.operand(index),
                  isa);
  return operands;
}

Pointer sum_of(const std::vector<int>& numbers, const Registers& registers) {
  Pointer sum;
  for (const int number : numbers) {
    sum.place = std::max(sum.place, registers.at(number).place);
    sum.is_displaced |= registers.at(number).is_displaced || numbers.size() > 1;
  }
  return sum;
}

void follow_call(Step& step, Registers& registers, Isa isa) {
  const Instruction& call = step.instruction;
  const Convention convention = convention_of(isa);
  if (call.order_is_argument || (call.is == Is::call && call.name.starts_with("mem"))) {
    // memcpy has the cell in either place, and so has libatomic.
    step.accesses =
        sum_of({convention.first_argument, convention.second_argument}, registers).place;
  } else if (call.is == Is::atomic) {
    step.accesses = registers.at(address_register_of(call)).place;
    step.is_displaced = registers.at(address_register_of(call)).is_displaced;
  }
  registers.at(convention.result) = {};
}

void follow(Step& step, Registers& registers, Isa isa) {
  Instruction& instruction = step.instruction;
  if (instruction.is == Is::call || !instruction.callee.empty())
    return follow_call(step, registers, isa);
  const HostText text(step.line);
  const Operands operands =
      isa == Isa::x86_64 ? x86_operands(text) : risc_operands(text, instruction, isa);
  const Pointer address = sum_of(operands.address, registers);
  Pointer result = sum_of(operands.read, registers);
  result.is_displaced |= !operands.copies;
  // An address in the table may be loaded, from the GOT.
  if (step.line.find("SPACE_ATOMIC_LOCKS") != std::string::npos) {
    result.place = Place::lock;
  } else {
    step.accesses = address.place;
    step.is_displaced = address.is_displaced || operands.writes_back;
  }
  step.operands = result.place;
  if (step.accesses == Place::frame) result.place = Place::frame;
  if (result.place == Place::none) result = {};
  if (operands.writes_back) registers.at(operands.address.front()).is_displaced = true;
  for (const int number : operands.written) registers.at(number) = result;
  // The readers know only moves, but x86 computes from memory and Arm has loads of vectors.
  if (instruction.is == Is::other && step.accesses > Place::frame) {
    instruction.is = operands.stores ? Is::store : Is::load;
    if (isa == Isa::x86_64) set_orders(instruction, !operands.stores, operands.stores);
  }
}

// Returns whether `known` has changed.
bool merge(std::optional<Registers>& known, const Registers& more) {
  const std::optional<Registers> before = known;
  if (!known) known = more;
  for (int number = 0; number < register_count; ++number) {
    Pointer& pointer = known->at(number);
    if (pointer.place != more.at(number).place) pointer.place = Place::frame;
    pointer.is_displaced |= more.at(number).is_displaced;
  }
  return known != before;
}

}  // namespace addresses
}  // namespace

std::vector<int> registers_in(std::string_view text, Isa isa) {
  std::vector<int> numbers;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t,()[]!*"));
    if (const int number = addresses::register_named(word, isa); number >= 0)
      numbers.push_back(number);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return numbers;
}

int address_register_of(const Instruction& outline_atomic) {
  return outline_atomic.name != "cas" ? 1 : outline_atomic.bits == 128 ? 4 : 2;
}

void follow_addresses(Listing& listing, Isa isa, int pointers) {
  using namespace addresses;
  const Convention convention = convention_of(isa);
  Registers entry;
  entry.at(convention.first_argument).place = Place::first;
  if (pointers > 1) entry.at(convention.second_argument).place = Place::second;
  entry.at(convention.stack).place = Place::frame;
  // POWER's table of contents, and the function's own address from which that is computed.
  if (isa == Isa::ppc64le) entry[2].place = entry[12].place = Place::frame;

  std::vector<std::optional<Registers>> before(listing.size() + 1);
  before.front() = entry;
  for (std::vector<std::size_t> work{0}; !work.empty();) {
    const std::size_t at = work.back();
    work.pop_back();
    if (at == listing.size()) continue;
    Registers registers = before[at].value();
    follow(listing[at], registers, isa);
    for (const std::size_t next : listing[at].next) {
      if (merge(before[next], registers)) work.push_back(next);
    }
  }
}

}  // namespace atomicheck::detail::codegen
