// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "atomicheck/results/result.hpp"

namespace atomicheck::detail::containers {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.precision(17);
  stream << std::boolalpha;
  (stream << ... << parts);
  return stream.str();
}

// "1, 2, 3"
template <class Items>
std::string listed(const Items& items, int count) {
  std::string list;
  for (int i = 0; i < count; ++i) list += text(i == 0 ? "" : ", ", items[i]);
  return list;
}

// The whole numbers in what Kokkos has printed, since the words around them may change.
inline std::vector<std::size_t> numbers_in(const std::string& printed) {
  std::vector<std::size_t> numbers;
  bool is_inside = false;
  for (const char letter : printed) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (is_digit && !is_inside) numbers.push_back(0);
    if (is_digit) numbers.back() = 10 * numbers.back() + (letter - '0');
    is_inside = is_digit;
  }
  return numbers;
}

// A comment for the first of `count` calls that differ in their arguments.
inline std::string further(std::size_t count) {
  return count > 1 ? text("  // and ", count - 1, " more like it") : "";
}

// The calls of one run as a user would write them, up to the first wrong result.
class Transcript {
 public:
  template <class... Parts>
  void call(const Parts&... parts) {
    if (!failed()) calls_.push_back(text(parts...));
  }

  // Where a run makes only some of the operations that its check declares, causes look at those.
  void uses(std::string_view operation) {
    if (!failed()) add_once(operations_, std::string(operation));
  }

  // The parts say what is wrong unless it `holds`.
  template <class... Parts>
  void require(bool holds, const Parts&... parts) {
    if (!holds && !failed()) complaint_ = text(parts...);
  }

  // The parts name what was read.
  template <class T, class... Parts>
  void expect(const T& got, const T& wanted, const Parts&... parts) {
    require(got == wanted, parts..., " is ", got, ", expected ", wanted);
  }

  // A failure that a known defect explains in full, so that the run can go on.
  template <class... Parts>
  void note_defect(std::string symptom, const Parts&... parts) {
    Transcript shown = *this;
    shown.require(false, parts...);
    defect_ = shown.as_failure(std::move(symptom));
  }

  const std::optional<Result>& defect() const { return defect_; }
  bool failed() const { return !complaint_.empty(); }

  Result as_failure(std::string symptom) const {
    Result result = failure(std::move(symptom), complaint_ + ", after");
    for (const std::string& call : calls_) result.message += "\n  " + call;
    if (!operations_.empty()) result.facts["operations"] = joined(',', operations_);
    return result;
  }

  Result as_result() const { return failed() ? as_failure("wrong-value") : Result(Outcome::pass); }

 private:
  std::vector<std::string> calls_;
  Names operations_;
  std::string complaint_;
  std::optional<Result> defect_;
};

}  // namespace atomicheck::detail::containers
