// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/codegen/herd/test.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/tool.hpp"

namespace atomicheck::detail::codegen::herd {
namespace {

constexpr std::size_t largest_answer = std::size_t{1} << 20;

// Labels are global to a test.
std::string with_own_labels(std::string line, std::size_t thread) {
  if (const std::size_t label = line.find('L'); label != std::string::npos)
    line.insert(label + 1, std::to_string(thread) + 'x');
  return line;
}

// No loop is repeated: a failed attempt writes nothing new, and a second round takes Arm's model a
// hundred times as long. A thread that would repeat one clears a register, which the test's filter
// refuses.
Code without_loops(Code code, const Dialect& dialect) {
  std::set<std::string> earlier_labels;
  for (std::string& line : code) {
    const std::size_t label = line.find('L');
    if (line.ends_with(':')) {
      earlier_labels.insert(line.substr(0, line.size() - 1));
    } else if (label != std::string::npos && earlier_labels.contains(line.substr(label))) {
      line.erase(label).append("Lagain");
    }
  }
  return code += {"b Lend", "Lagain:", dialect.clear(dialect.reserved(holds_one)), "Lend:"};
}

std::string initial_state(const Test& test, const Dialect& dialect) {
  std::ostringstream text;
  for (const auto& [name, value] : test.initial) {
    const bool is_wide = test.has_pair && name.starts_with('x');
    text << (is_wide ? "uint64_t " : "") << name << '=' << value << ";\n";
  }
  for (int thread = 0; thread < std::ssize(test.threads); ++thread) {
    for (int index = 0; index < holds_one; ++index) {
      text << register_of(thread, dialect.reserved(index), dialect) << '='
           << location_names.at(index) << "; ";
    }
    text << register_of(thread, dialect.reserved(holds_one), dialect) << "=1;\n";
  }
  return text.str();
}

}  // namespace

std::string register_of(int thread, int number, const Dialect& dialect) {
  return std::to_string(thread) + ':' + dialect.name(number);
}

std::string text_of(const Test& test, const Dialect& dialect) {
  std::ostringstream text;
  text << dialect.architecture() << " atomicheck\n{\n" << initial_state(test, dialect) << "}\n";
  std::size_t rows = 0;
  std::vector<Code> threads;
  for (const Code& code : test.threads)
    rows = std::max(rows, threads.emplace_back(without_loops(code, dialect)).size());
  for (std::size_t row = 0; row <= rows; ++row) {
    for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
      const Code& code = threads[thread];
      std::string line = row == 0             ? 'P' + std::to_string(thread)
                         : row <= code.size() ? with_own_labels(code[row - 1], thread)
                                              : "";
      line.resize(std::max<std::size_t>(line.size(), 28), ' ');
      text << ' ' << line << (thread + 1 < test.threads.size() ? "|" : ";\n");
    }
  }
  text << "locations [";
  for (const std::string& name : test.observed) text << name << "; ";
  text << "]\nfilter ";
  for (int thread = 0; thread < std::ssize(threads); ++thread)
    text << (thread == 0 ? "" : " /\\ ")
         << register_of(thread, dialect.reserved(holds_one), dialect) << "=1";
  text << '\n';
  return text.str();
}

// "States 2", and then lines such as "0:X0=4; [x]=6;"
std::vector<State> states_in(const std::string& output, const Test& test) {
  const std::size_t start = output.find("\nStates ");
  if (start == std::string::npos || output.find("\nObservation ") == std::string::npos)
    throw NoAnswer("herd7 gave no states: " + output);
  std::istringstream lines(output.substr(start + 1));
  std::string line;
  std::getline(lines, line);
  std::vector<State> states(std::stoul(line.substr(line.find(' '))));
  for (State& state : states) {
    std::getline(lines, line);
    std::erase_if(line, [](char c) { return c == '[' || c == ']' || c == ';'; });
    std::replace(line.begin(), line.end(), '=', ' ');
    std::istringstream words(line);
    std::string name;
    for (long value = 0; words >> name >> value;) state[name] = value;
    for (const std::string& wanted : test.observed) {
      if (!state.contains(wanted)) throw NoAnswer("herd7 gave no number for " + wanted);
    }
  }
  return states;
}

std::optional<Result> Answer::failure_if(
    const std::function<bool(const State&)>& is_forbidden) const {
  const auto found = std::find_if(states.begin(), states.end(), is_forbidden);
  if (found == states.end()) return std::nullopt;
  std::ostringstream message;
  message << "the model allows";
  for (const auto& [name, value] : *found) message << ' ' << name << '=' << value;
  message << "\nin " << file.string();
  return failure("forbidden-outcome", message.str());
}

// Both models keep each location coherent, which -optace relies on.
Answer Herd7::ask(const Test& test, const Dialect& dialect) const {
  const std::string text = text_of(test, dialect);
  const std::string stem = (folder / std::to_string(std::hash<std::string>()(text))).string();
  const std::string file = stem + ".litmus";
  const std::string answer = stem + ".answer";
  if (std::filesystem::exists(answer) && read_file(file, largest_answer) == text)
    return {states_in(read_file(answer, largest_answer), test), file};
  std::filesystem::create_directories(folder);
  std::filesystem::remove(answer);
  replace_file(file, text);
  std::string output;
  const std::string cause = run_tool({program, "-optace", "true", "-model", dialect.model(), file},
                                     [&](std::string_view line) { output.append(line) += '\n'; });
  if (!cause.empty()) throw NoAnswer(cause);
  std::vector<State> states = states_in(output, test);
  replace_file(answer, output);
  return {std::move(states), file};
}

}  // namespace atomicheck::detail::codegen::herd
