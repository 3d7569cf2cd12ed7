// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <map>
#include <set>

#include "atomicheck/checks/codegen/herd/dialect.hpp"
#include "atomicheck/isa/text.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::codegen::herd {
namespace {

std::string label_of(std::size_t at) { return 'L' + std::to_string(at); }

Names operands_of(const InstructionText& text) {
  Names operands;
  for (const std::string_view operand : split_operands(text.operands))
    std::erase(operands.emplace_back(operand), '%');
  return operands;
}

std::string line_of(std::string_view mnemonic, const Names& operands) {
  return std::string(mnemonic) + (operands.empty() ? "" : ' ' + joined(',', operands));
}

[[noreturn]] void refuse(const Step& step, const std::string& reason) {
  throw NoAnswer("cannot translate " + step.line + ": " + reason);
}

// The lock is the same word for all that use one cell.
Location location_of(const Step& step, const std::string& offset) {
  if (step.accesses == Place::lock) return Location::lock;
  if (!step.is_displaced && (offset.empty() || offset == "0"))
    return step.accesses == Place::first ? Location::x : Location::y;
  if (step.is_displaced || offset != "8" || step.accesses != Place::first)
    refuse(step, "its address is not followed");
  return Location::x8;
}

class Translator {
 public:
  Translator(const Listing& listing, const Dialect& dialect)
      : listing_(listing), dialect_(dialect), is_arm_(dialect.isa() == Isa::arm64) {}

  Code code() {
    visit(0);
    std::reverse(order_.begin(), order_.end());
    order_.push_back(listing_.size());
    Code code;
    for (std::size_t index = 0; order_[index] != listing_.size(); ++index) {
      const std::size_t at = order_[index];
      const Step& step = listing_[at];
      code.push_back(label_of(at) + ':');
      code += instructions_of(at);
      if (step.next.front() != order_[index + 1]) code.push_back("b " + target(step.next.front()));
    }
    code.push_back(label_of(listing_.size()) + ':');
    std::erase_if(code, [&](const std::string& line) {
      return line.ends_with(':') && !targets_.contains(line.substr(0, line.size() - 1));
    });
    return code;
  }

 private:
  // In reverse postorder only the edges that close a loop lead backwards.
  void visit(std::size_t at) {
    if (at == listing_.size() || !visited_.insert(at).second) return;
    const std::vector<std::size_t>& next = listing_[at].next;
    std::for_each(next.rbegin(), next.rend(), [&](std::size_t to) { visit(to); });
    order_.push_back(at);
  }

  const std::string& target(std::size_t at) { return *targets_.insert(label_of(at)).first; }

  Code instructions_of(std::size_t at) {
    const Step& step = listing_[at];
    const Instruction& instruction = step.instruction;
    const bool is_access = step.accesses > Place::frame;
    const bool transfers = instruction.is == Is::branch || instruction.is == Is::end;
    if (instruction.is == Is::call || instruction.order_is_argument ||
        (transfers && !instruction.callee.empty())) {
      refuse(step, "it calls another function");
    }
    if (transfers && !instruction.conditional) return {};
    // A pair's second word may have been spilled, and no test looks at it.
    const bool stores_pair = is_access && instruction.text == "stp";
    if ((step.operands != Place::none && !stores_pair) || step.accesses == Place::frame) {
      const bool compares = instruction.text.starts_with("cm") || instruction.text == "tst";
      // The stack needs no atomic and no order, so such an access goes elsewhere.
      const bool is_shared = is_access || instruction.is == Is::atomic || instruction.exclusive ||
                             std::max(instruction.acquires, instruction.releases) > Scope::caller;
      if (is_shared || transfers || compares) refuse(step, "its value is not followed");
      return {};
    }
    if (instruction.is != Is::other && !transfers && !is_access)
      refuse(step, "its address is not followed");
    if (is_among(instruction.text, {"nop", "hint", "bti", "paciasp", "autiasp", "mflr"})) return {};
    Code code = is_arm_ ? arm(step) : comparisons_due_before(step);
    if (!is_arm_) code += power(at);
    refuse_reserved_registers(step);
    return code;
  }

  void refuse_reserved_registers(const Step& step) const {
    const Instruction& instruction = step.instruction;
    for (int index = 0; index < reserved_count; ++index) {
      const std::string name = dialect_.operand(dialect_.reserved(index), 64);
      if (is_among(name, instruction.reads) || is_among(name, instruction.writes) ||
          is_among(name, instruction.address))
        refuse(step, "the test needs that register");
    }
  }

  // libgcc's function, as it runs on a processor with LSE: __aarch64_swp4_acq is "swpa".
  Code outline_atomic(const Step& step) const {
    const std::string_view name = std::string_view(step.instruction.callee).substr(10);
    const std::string_view order = name.substr(name.find('_'));
    if (step.instruction.bits != 32) refuse(step, "only 32 bits are translated");
    std::string mnemonic(name.substr(0, name.find('4')));
    mnemonic += order == "_acq" ? "a" : order == "_rel" ? "l" : order == "_relax" ? "" : "al";
    return {line_of(mnemonic, {"w0", step.instruction.name == "cas" ? "w1" : "w0",
                               dialect_.address(location_of(step, ""))})};
  }

  Code arm(const Step& step) {
    if (!step.instruction.callee.empty()) return outline_atomic(step);
    const InstructionText text(step.line);
    std::string mnemonic(text.mnemonic);
    Names operands = operands_of(text);
    if (step.instruction.is == Is::branch) {
      // g++ leaves out the dot.
      if (operands.size() == 1 && mnemonic[1] != '.') mnemonic.insert(1, ".");
      operands.back() = target(step.next.back());
    } else if (step.accesses != Place::none) {
      // "[x0]" or "[x0, #8]"
      std::string offset(after(operands.back(), ","));
      std::erase_if(offset, [](char c) { return c == ' ' || c == '#' || c == ']'; });
      const Location location = location_of(step, offset);
      operands.back() = dialect_.address(location);
      if (mnemonic == "ldp" || mnemonic == "stp") {
        if (location != Location::x || step.instruction.bits != 128)
          refuse(step, "it is no pair at x");
        mnemonic.back() = 'r';
        return {line_of(mnemonic, {operands[0], operands[2]}),
                line_of(mnemonic, {operands[1], dialect_.address(Location::x8)})};
      }
    }
    if (mnemonic == "uxtw") return {line_of("mov", {'w' + operands[0].substr(1), operands[1]})};
    // No store-exclusive follows a "clrex" before the next load-exclusive.
    return mnemonic == "clrex" ? Code() : Code{line_of(mnemonic, operands)};
  }

  // herd7 knows few of POWER's instructions. The tests' values are small and not negative, so one
  // comparison stands for all, and no extension changes a value.
  Code power(std::size_t at) {
    const Step& step = listing_[at];
    const InstructionText text(step.line);
    const std::string mnemonic(up_to_any(text.mnemonic, "+-"));
    Names operands = operands_of(text);
    if (mnemonic.starts_with("cmp")) return power_comparison(mnemonic, operands);
    if (step.accesses != Place::none) return power_access(at, mnemonic, operands);
    // A loop runs once, so its counter does not run out.
    if (mnemonic == "mtctr" || mnemonic == "bdz") return {};
    if (mnemonic == "bdnz") return {"b " + target(step.next.back())};
    if (step.instruction.conditional) {
      const bool names_field = !operands.empty() && operands.front().starts_with("cr");
      const std::string field = names_field ? operands.front() : "cr0";
      Code code;
      if (const auto postponed = postponed_.find(field); postponed != postponed_.end()) {
        code.push_back(line_of(postponed->second.first, postponed->second.second));
        condition_ = field;
      }
      if (field != condition_) refuse(step, "herd7 keeps only the last comparison");
      return code += {mnemonic.substr(0, 3) + ' ' + target(step.next.back())};
    }
    if (contains(step.line, ".TOC.")) return {};  // for addresses only
    // Compilers make the 0 or 1 that a thread returns by these.
    if (mnemonic == "iseleq") return select(at, operands[0], operands[1], operands[2]);
    if (mnemonic == "cntlzw") {
      zero_test_ = operands[0];
      condition_.clear();
      Code code{line_of("cmpwi", {operands[1], "0"})};
      return code += select(at, operands[0], "1", "0");
    }
    if (mnemonic == "srwi" && operands[2] == "5" && operands[1] == zero_test_)
      return {line_of("mr", {operands[0], operands[1]})};
    if (mnemonic.ends_with('.')) condition_ = "cr0";
    if (mnemonic == "extsw" || (mnemonic == "clrldi" && operands[2] == "32") ||
        (mnemonic == "rldicl" && operands[2] == "0" && operands[3] == "32")) {
      return {line_of("mr", {operands[0], operands[1]})};
    }
    return {line_of(mnemonic, operands)};
  }

  // herd7 has one field of conditions, so a comparison into another waits for its branch.
  Code power_comparison(const std::string& mnemonic, const Names& operands) {
    const std::pair comparison(mnemonic.ends_with('i') ? "cmpwi" : "cmpw",
                               Names(operands.end() - 2, operands.end()));
    if (operands.size() == 3 && operands.front() != "cr0") {
      postponed_[operands.front()] = comparison;
      return {};
    }
    condition_ = "cr0";
    return {line_of(comparison.first, comparison.second)};
  }

  // Nor can it wait until one of its operands is written over.
  Code comparisons_due_before(const Step& step) {
    const Names operands = operands_of(InstructionText(step.line));
    if (step.instruction.is == Is::store || step.instruction.text.starts_with("cmp") ||
        operands.empty())
      return {};
    Code code;
    std::erase_if(postponed_, [&](const auto& entry) {
      const auto& [mnemonic, compared] = entry.second;
      if (!is_among(operands.front(), compared)) return false;
      code.push_back(line_of(mnemonic, compared));
      condition_ = entry.first;
      return true;
    });
    return code;
  }

  // By the last comparison. Each value is a register or a number.
  Code select(std::size_t at, const std::string& to, const std::string& if_equal,
              const std::string& otherwise) {
    const std::string equal = *targets_.insert("Lequal" + std::to_string(at)).first;
    const std::string done = *targets_.insert("Ldone" + std::to_string(at)).first;
    const auto set = [&](const std::string& value) {
      return line_of(value.starts_with('r') ? "mr" : "li", {to, value});
    };
    return {"beq " + equal, set(otherwise), "b " + done, equal + ':', set(if_equal), done + ':'};
  }

  Code power_access(std::size_t at, const std::string& mnemonic, const Names& operands) {
    const Step& step = listing_[at];
    const bool is_indexed = operands.size() > 2;
    const Location location =
        location_of(step, is_indexed ? "" : operands[1].substr(0, operands[1].find('(')));
    const std::string line =
        line_of(mnemonic, {operands[0], dialect_.address(location, is_indexed)});
    if (mnemonic == "lwarx") reserved_value_ = operands[0];
    if (mnemonic != "stwcx.") return {line};
    condition_ = "cr0";
    if (at + 1 == listing_.size() || !listing_[at + 1].instruction.conditional) return {line};
    // A branch on the success of "stwcx." waits for its "lwarx" too (Power ISA, Book II, "Acquire
    // Lock and Import Shared Storage"). herd7 does not derive that dependency, so it is spelled
    // out.
    const std::string label = *targets_.insert("Lstore" + std::to_string(at)).first;
    return {line_of("cmpw", {reserved_value_, reserved_value_}), "beq " + label, label + ':', line};
  }

  const Listing& listing_;
  const Dialect& dialect_;
  bool is_arm_;
  std::set<std::size_t> visited_;
  std::vector<std::size_t> order_;
  std::set<std::string> targets_;
  std::string condition_;  // the field that POWER's last comparison set
  std::map<std::string, std::pair<const char*, Names>> postponed_;  // comparisons, by their field
  std::string zero_test_;       // the result of the last "cntlzw", which a shift by 5 makes 0 or 1
  std::string reserved_value_;  // the register of the last "lwarx"
};

}  // namespace

Code translate(const Listing& listing, const Dialect& dialect) {
  return Translator(listing, dialect).code();
}

}  // namespace atomicheck::detail::codegen::herd
