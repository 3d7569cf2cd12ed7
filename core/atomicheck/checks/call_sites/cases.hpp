// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the judges of all kinds of call site share: choosing inputs, and reporting wrong results.

#include <optional>
#include <string>
#include <vector>

#include "atomicheck/engine/effort.hpp"
#include "atomicheck/model/edge_values.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail::call_sites {

// `number` in the type's first component. An integer type truncates it.
Value value_of(const TypeModel& type, long double number);

// The type's edge values, less signalling NaNs, which an inlined copy through x87 changes.
std::vector<Value> cell_values(const TypeModel& type);

// As C++ converts between arithmetic types; nothing where that is undefined, or the number is not
// an ordinary one in both.
std::optional<Value> converted(const TypeModel& from, const TypeModel& to, const Value& value);

// Whether Kokkos promises one result, which does not hang on how a compare-exchange compares.
bool is_promised(const TypeModel& type, Op op, const Case& inputs);

// Promised cases made of edge values, as many as the effort allows. Their operands are of
// `operand_type`, and convert to `type`.
std::vector<Case> draw_cases(const TypeModel& type, const TypeModel& operand_type, Op op,
                             const Effort& effort, Random& random);

// By bits, except that a NaN matches any NaN.
bool matches(const TypeModel& type, const Value& want, const Value& got);

// A new line "left 5 (0x05), expected 7 (0x07)" for the verb "left"; empty if they match.
std::string difference(const char* verb, const TypeModel& type, const Value& want,
                       const Value& got);

// Collects the wrong cases of a check.
class Mismatches {
 public:
  // `symptom` names a known defect's model. The check has it only if that predicts every case.
  explicit Mismatches(std::string symptom = {}) : symptom_(std::move(symptom)) {}

  void count(bool model_predicts = false) {
    ++cases_;
    model_holds_ = model_holds_ && model_predicts;
  }
  void add(const std::string& call, const std::string& complaint);
  Result result() const;

 private:
  std::string symptom_;
  std::string message_;
  int cases_ = 0;
  int wrong_ = 0;
  bool model_holds_ = true;
};

}  // namespace atomicheck::detail::call_sites
