// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A litmus test in herd7's format, and the final states that the processor's model allows for it.

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "atomicheck/checks/codegen/herd/dialect.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail::codegen::herd {

// The values of locations, such as "x", and of registers, such as "1:X0".
using State = std::map<std::string, long>;

struct Test {
  std::vector<Code> threads;
  State initial;  // the rest is 0
  std::vector<std::string> observed;
  bool has_pair = false;  // x and x8 have 64 bits
};

std::string register_of(int thread, int number, const Dialect& dialect);
std::string text_of(const Test& test, const Dialect& dialect);

// Throws a NoAnswer if the output is not a whole answer.
std::vector<State> states_in(const std::string& output, const Test& test);

struct Answer {
  std::vector<State> states;
  std::filesystem::path file;  // of the test

  // Nothing if no state is forbidden.
  std::optional<Result> failure_if(const std::function<bool(const State&)>& is_forbidden) const;
};

struct Herd7 {
  std::filesystem::path program;
  std::filesystem::path folder;  // keeps the tests and their answers, since many tests are the same

  // Throws a NoAnswer.
  Answer ask(const Test& test, const Dialect& dialect) const;
};

}  // namespace atomicheck::detail::codegen::herd
