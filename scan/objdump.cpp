// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// GNU's and LLVM's objdump, made to print a host's code alike.

#include "scan/readers.hpp"

namespace atomicheck::detail::scan {
namespace {

// LLVM's gives a prefix and a relocation lines of their own, so an instruction is whole only when
// the next one starts.
class Lines {
 public:
  explicit Lines(const Disassembled& receiver) : receiver_(receiver) {}

  void read(std::string_view line) {
    if (line.ends_with(">:")) {
      const std::string_view symbol = after(line.substr(0, line.size() - 2), "<");
      if (starts_with_any(symbol, {"$x", "$d"})) return;  // on arm64, where code and data meet
      finish();
      return receiver_.on_heading(symbol, leading_hex(line));
    }
    line = without_blanks(line);
    const std::size_t colon = line.find_first_not_of("0123456789abcdef");
    if (colon == 0 || colon == std::string_view::npos || line[colon] != ':') return;
    const std::string_view text = without_blanks(line.substr(colon + 1));
    if (text.starts_with("R_")) {
      if (!contains(text_, ": R_")) text_.append("\t0: ").append(text);
      return;
    }
    if (!is_prefix_) {
      finish();
      address_ = leading_hex(line);
    }
    add(text);
  }

  bool has_read_code() const { return has_read_code_; }

  void finish() {
    if (!text_.empty()) receiver_.on_instruction(text_, address_);
    has_read_code_ |= !text_.empty();
    text_.clear();
    is_prefix_ = false;
  }

 private:
  void add(std::string_view text) {
    while (!text.empty()) {
      const std::string_view word = text.substr(0, text.find_first_of(" \t"));
      if (!is_x86_prefix(word)) break;
      if (word == "lock") text_ = "lock ";
      text = without_blanks(text.substr(word.size()));
    }
    is_prefix_ = text.empty();
    text_ += text;
  }

  const Disassembled& receiver_;
  std::string text_;
  std::uint64_t address_ = 0;
  bool has_read_code_ = false;
  bool is_prefix_ = false;  // all that the instruction has so far
};

}  // namespace

std::string run_objdump(const Command& command, const Disassembled& receiver) {
  Lines lines(receiver);
  std::string cause = run_tool(command, [&](std::string_view line) { lines.read(line); });
  lines.finish();
  return cause.empty() && !lines.has_read_code() ? command[0] + " printed no instruction" : cause;
}

}  // namespace atomicheck::detail::scan
