// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/model/call.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

// What a check is about, by which its failures are grouped into causes.
struct Topic {
  enum class Kind : std::uint8_t {
    call,
    expression,  // a View's element in an expression such as a(i) * x, which only loads
    order,       // whether accesses are seen in order
    accessor,    // a way to update cells of the check's type, and no others, such as a ScatterView
    algorithm,   // a container or an idiom that also has cells of its own
  };

  Kind kind = Kind::call;
  // Whatever the form and the subject: "mul" for fetch_mul, mul_fetch and a View's mul_assign. Of a
  // composite check, the name of what it is of: "ScatterView".
  std::string operation;
  Names uses;  // the operations without which the check cannot pass

  static Topic of(Call call);
  // Of something that only the application knows, such as its own function or kernel.
  static Topic named(const std::string& name);
  static Topic order(bool by_fences, const std::vector<Op>& uses);
  static Topic accessor(std::string name, const std::vector<Op>& uses);
  static Topic algorithm(std::string name, const std::vector<Op>& uses);

  bool operator==(const Topic&) const = default;
};

// What a check checks. The parts before `topic` make its id, such as
// "cuda/ordering/desul/fetch_add/int/acquire/device".
struct CheckSpec {
  std::string space;
  std::string family;
  std::string subject;
  std::string call;
  std::string type;
  std::string variant;  // all further parts, if any
  Topic topic;

  std::string id() const;
  CheckSpec with_variant(const std::string& further) const;

  bool is_expression() const { return topic.kind == Topic::Kind::expression; }
  bool is_of_order() const { return topic.kind == Topic::Kind::order; }
  // Whether it is of many calls together.
  bool is_composite() const { return topic.kind >= Topic::Kind::order; }
  // Whether it is of one call in ordinary memory, and so speaks for that call everywhere.
  bool is_basic() const;

  bool operator==(const CheckSpec&) const = default;
};

// A user's name for a kernel, a type or a function, as one part of an id, of at most 200 bytes.
// Letters of any script, digits, '_' and the colons of a scope stay: "PairLJ::compute". A name that
// has more, or is too long, ends in a hash of all of it, which keeps it apart from those that look
// alike: "Deposit<float>" is "Deposit_float~" and eight digits. Stored files hold these.
std::string id_part(std::string_view name);

}  // namespace atomicheck::detail
