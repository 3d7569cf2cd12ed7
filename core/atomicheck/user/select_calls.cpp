// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/select_calls.hpp"

#include <algorithm>
#include <stdexcept>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

std::vector<Call> kokkos_calls() {
  std::vector<Call> calls;
  for (int index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    if (!is_kokkos_update(op)) continue;
    for (const Form form : {Form::discard, Form::fetch_op, Form::op_fetch})
      calls.push_back({op, form});
  }
  calls.insert(calls.end(), {load_call, store_call, exchange_call, compare_exchange_call});
  return calls;
}

std::string why_type_lacks(const PreparedType& prepared, const UserCall& call) {
  const std::string symbol = operator_of(call.call.op);
  if (prepared.target.type.kind != Kind::user) return "Kokkos does not have them for this type";
  if (symbol.empty()) return "these are checked only on built-in types";
  if (call.is_own) {
    return "without operator" + symbol + " its right result is unknown; give it to check_function";
  }
  std::string reason = "needs operator" + symbol;
  switch (prepared.near_misses.at(static_cast<std::size_t>(call.call.op))) {
    case NearMiss::compound_assignment:
      return reason + ", since Kokkos does not use " + symbol + '=';
    case NearMiss::not_const: return reason + " to take const operands";
    case NearMiss::none: break;
  }
  return reason;
}

UserCall describe_call(const PreparedType& prepared, Call call) {
  const std::vector<Call>& overloads = prepared.overloads;
  const bool is_own = std::find(overloads.begin(), overloads.end(), call) != overloads.end();
  UserCall described{function_call(call, is_own ? "atomic_" : "Kokkos::atomic_"),
                     "atomic_" + name_of(call), is_own};
  if (is_own) described.name = described.function;
  if (!prepared.target.type.has(call.op))
    described.skip_reason = why_type_lacks(prepared, described);
  for (const ApiCall& offered : prepared.target.subject.api) {
    if (offered.call == call && !is_own) described.skip_reason = offered.skip_reason;
  }
  return described;
}

std::vector<UserCall*> calls_named(const std::string& name, std::vector<UserCall>& calls) {
  std::vector<UserCall*> named;
  Names operations;
  for (UserCall& call : calls) {
    const std::string operation(name_of(call.call.op));
    add_once(operations, operation);
    const bool is_form = name == call.function || name == "Kokkos::" + call.function;
    if (is_form || name == operation || name == name_of(call.call)) named.push_back(&call);
  }
  if (named.empty()) {
    throw std::invalid_argument("atomicheck: '" + printable(name) +
                                "' is neither a function such as atomic_fetch_add nor one of " +
                                listed(operations, op_count));
  }
  // Code whose type has its own add means that one by "add".
  const auto is_kokkos = [](const UserCall* call) { return !call->is_own; };
  if (!std::all_of(named.begin(), named.end(), is_kokkos)) std::erase_if(named, is_kokkos);
  return named;
}

std::vector<UserCall> select_function(const PreparedType& prepared, const TypeOptions& options) {
  if (!options.only.empty() || !options.require.empty()) {
    throw std::invalid_argument("atomicheck: check_function takes neither `only` nor `require`");
  }
  const ApiCall& function = prepared.target.subject.api.front();
  UserCall call{function, function.name, true, true};
  if (call.name.empty()) throw std::invalid_argument("atomicheck: give the function a name");
  call.name = id_part(function.name);
  return {call};
}

}  // namespace

std::vector<UserCall> select_calls(const PreparedType& prepared, const TypeOptions& options) {
  if (prepared.is_function()) return select_function(prepared, options);
  std::vector<UserCall> calls;
  for (const Call call : kokkos_calls()) calls.push_back(describe_call(prepared, call));
  for (const Names* names : {&options.only, &options.require}) {
    for (const std::string& name : *names) {
      for (UserCall* call : calls_named(name, calls)) call->is_required = true;
    }
  }
  for (UserCall& call : calls) {
    if (!options.only.empty() && !call.is_required) call.skip_reason = "not named in `only`";
  }
  return calls;
}

std::set<Op> kokkos_operations(const std::vector<UserCall>& calls) {
  std::set<Op> operations;
  for (const UserCall& call : calls) {
    if (call.is_selected() && !call.is_own) operations.insert(call.call.op);
  }
  return operations;
}

const char* operator_of(Op op) {
  switch (op) {
    case Op::add: return "+";
    case Op::sub: return "-";
    case Op::mul: return "*";
    case Op::div: return "/";
    case Op::bit_and: return "&";
    case Op::bit_or: return "|";
    case Op::bit_xor: return "^";
    case Op::min: return "<";
    case Op::max: return ">";
    case Op::compare_exchange: return "==";
    default: return "";
  }
}

}  // namespace atomicheck::detail
