// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/reduce_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "atomicheck/bench/keys_file.hpp"
#include "atomicheck/results/names.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::bench {
namespace {

// In the order of Keys.
const Names key_names{"uniform", "zipf", "sorted", "local", "deposit", "assembly", "file"};

constexpr int most_components = 1024;

ReduceCase case_of(const ReduceKernels& kernels, const ReduceShape& shape, bool by_default) {
  return {RowName("reduce")
              .with("space", kernels.space)
              .with("op", kernels.op)
              .with("type", kernels.type)
              .with("keys", key_names.at(static_cast<std::size_t>(shape.keys)))
              .with("cells", std::to_string(shape.cells))
              .with("components", shape.components == 1 ? "" : std::to_string(shape.components))
              .with("items", shape.items == 0 ? "" : std::to_string(shape.items)),
          shape, by_default};
}

// A force scatter with 32 neighbours an atom, a charge deposit with 4 or 8 particles a cell, and a
// finite-element assembly. A CPU gets smaller meshes, which it does in a few milliseconds.
std::vector<ReduceShape> applications(bool on_cpu) {
  const ReduceShape forces{Keys::local, 200'000, 3, 6'400'000};
  if (on_cpu)
    return {
        forces, {Keys::deposit, 100'000, 1, 3'200'000}, {Keys::assembly, 1'000'000, 1, 8'000'000}};
  return {forces,
          {Keys::deposit, 1'000'000, 1, 64'000'000},
          {Keys::assembly, 10'000'000, 1, 80'000'000}};
}

// People type a million as 1e6.
int positive(const char* flag, double number, int most = INT32_MAX) {
  if (!(number >= 1 && number <= most) || number != std::floor(number))
    throw InputError(fmt::format("{}: give a whole number from 1 to {}", flag, most));
  return static_cast<int>(number);
}

Keys keys_named(const std::string& name) {
  const auto found = std::find(key_names.begin(), key_names.end() - 1, id_name(name));
  if (found == key_names.end() - 1) {
    throw InputError(fmt::format("--keys: '{}' is none of {}. A file takes --keys-file.",
                                 printable(name),
                                 listed({key_names.begin(), key_names.end() - 1})));
  }
  return static_cast<Keys>(found - key_names.begin());
}

void take_keys_file(const ProblemFlags& flags, const std::string& path, ReduceShape& shape) {
  if (flags.keys || flags.items)
    throw InputError("--keys-file: the file says what --keys and --items would, so leave them out");
  shape.keys = Keys::file;
  shape.file_keys = std::make_shared<std::vector<int>>(read_keys(path));
  shape.items = static_cast<int>(shape.file_keys->size());
  const int largest = *std::max_element(shape.file_keys->begin(), shape.file_keys->end());
  if (!flags.cells) shape.cells = largest + 1;
  if (largest >= shape.cells) {
    throw InputError(fmt::format("--cells: {} has the key {}, which needs {} cells",
                                 printable(path), largest, largest + 1));
  }
}

}  // namespace

std::optional<UserProblem> problem_from(const ProblemFlags& flags) {
  if (!flags.op && !flags.type && !flags.keys && !flags.keys_file && !flags.components &&
      !flags.cells && !flags.items) {
    return std::nullopt;
  }
  UserProblem problem;
  if (flags.op) problem.op = id_name(*flags.op) == "add" ? "sum" : id_name(*flags.op);
  if (!is_among(problem.op, {"sum", "min", "max", "count"}))
    throw InputError("--op: '" + printable(problem.op) + "' is none of sum, min, max and count");
  problem.type = id_name(flags.type.value_or(problem.op == "count" ? "int" : problem.type));
  ReduceShape& shape = problem.shape;
  if (flags.components)
    shape.components = positive("--components", *flags.components, most_components);
  if (flags.cells) shape.cells = positive("--cells", *flags.cells);
  if (flags.items) shape.items = positive("--items", *flags.items);
  if (flags.keys_file) take_keys_file(flags, *flags.keys_file, shape);
  if (flags.keys) shape.keys = keys_named(*flags.keys);
  return problem;
}

std::string why_not_timed(const UserProblem& problem) {
  return fmt::format(
      "this build cannot time a {} of {}{}. Counts need int, components need int, float or double, "
      "and half types need a device. Complex numbers are only summed. `--all --list` names the "
      "types.",
      problem.op, printable(problem.type), problem.shape.components > 1 ? " with components" : "");
}

std::vector<ReduceCase> reduce_cases(const ReduceKernels& kernels,
                                     const std::optional<UserProblem>& problem) {
  std::vector<ReduceCase> cases;
  const auto add = [&](const ReduceShape& shape, bool by_default) {
    if (kernels.has_components == (shape.components > 1))
      cases.push_back(case_of(kernels, shape, by_default));
  };
  const std::string& op = kernels.op;
  const std::string& type = kernels.type;
  if (problem) {
    if (problem->op == op && problem->type == type) add(problem->shape, true);
    return cases;
  }
  for (const int cells : {1, 32, 1024, 8192, 1 << 20}) {
    for (const Keys keys : {Keys::uniform, Keys::zipf, Keys::sorted}) {
      if (cells == 1 && keys != Keys::uniform) continue;  // they are the same keys
      const bool is_sample = op == "sum"
                                 ? cells == 1 || cells == 1024 || (cells > 8192 && type == "double")
                                 : cells == 1024 && (type == "int" || type == "double");
      add({keys, cells}, op == "count" || (keys == Keys::uniform && is_sample));
    }
  }
  if (op == "sum" && type == "double") {
    for (const ReduceShape& shape : applications(kernels.on_cpu)) add(shape, true);
  }
  return cases;
}

}  // namespace atomicheck::detail::bench
