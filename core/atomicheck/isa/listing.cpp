// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/listing.hpp"

#include <algorithm>

namespace atomicheck::detail::codegen {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Only labels start in the first column. Empty if the line has none.
std::string_view label_of(std::string_view line) {
  const std::size_t end = line.find_first_of(": \t");
  return end != std::string_view::npos && line[end] == ':' ? line.substr(0, end) : "";
}

Instruction read_instruction(std::string_view line, Isa isa) {
  return isa == Isa::x86_64  ? read_x86(line)
         : isa == Isa::arm64 ? read_arm64(line)
                             : read_ppc64(line);
}

void link_steps(Listing& listing, const std::map<std::string_view, std::size_t>& labels) {
  for (std::size_t at = 0; at < listing.size(); ++at) {
    const Instruction& instruction = listing[at].instruction;
    const bool leaves = instruction.is == Instruction::Is::branch ||
                        instruction.is == Instruction::Is::end || instruction.returns;
    if (!leaves || instruction.conditional) listing[at].next.push_back(at + 1);
    if (!leaves) continue;
    // POWER branches to the next instruction, as "$+4", to order a load, and over one as "$+8".
    // Other unknown targets are tail calls.
    const auto label = labels.find(instruction.name);
    listing[at].next.push_back(label != labels.end()              ? label->second
                               : instruction.name.ends_with("+4") ? at + 1
                               : instruction.name.ends_with("+8") ? at + 2
                                                                  : listing.size());
  }
}

}  // namespace

std::map<std::string_view, std::string_view> find_functions(std::string_view text,
                                                            std::string_view word) {
  std::map<std::string_view, std::string_view> functions;
  std::string_view* body = nullptr;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string_view label = line.starts_with("_Z") ? label_of(line) : "";
    if (!label.empty()) {
      body = label.find(word) == std::string_view::npos ? nullptr : &(functions[label] = text);
    } else if (body != nullptr && line.starts_with("\t.size")) {
      *body = body->substr(0, line.data() - body->data());
      body = nullptr;
    }
  }
  return functions;
}

Listing read_listing(std::string_view function, Isa isa, int pointers) {
  Listing listing;
  std::map<std::string_view, std::size_t> labels;
  std::string prefix;
  while (!function.empty()) {
    std::string_view line = take_line(function);
    if (const std::string_view label = label_of(line); !label.empty()) {
      labels[label] = listing.size();
      line.remove_prefix(label.size() + 1);
    }
    const std::size_t start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos || line.find_first_of(".#/") == start) continue;
    Step step;
    step.line = prefix.append(line.substr(start));
    // Some compilers give x86's prefix a line of its own.
    prefix = step.line == "lock" ? "lock " : "";
    step.instruction = read_instruction(step.line, isa);
    if (prefix.empty()) listing.push_back(std::move(step));
  }
  link_steps(listing, labels);
  follow_addresses(listing, isa, pointers);
  return listing;
}

}  // namespace atomicheck::detail::codegen
