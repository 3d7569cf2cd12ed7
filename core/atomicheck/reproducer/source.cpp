// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reproducer/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>

#include "atomicheck/results/names.hpp"

namespace atomicheck::detail {
namespace {

using Words = std::map<std::string, std::string>;

// The file of that name in pieces/, or in the defects' reproducers/ if it says so, less its first
// line, and with each @key@ filled in. Empty if there is none.
std::string piece(const std::string& name, const Words& words = {}) {
  static const std::map<std::string_view, std::string_view> pieces{
#include "reproducer_pieces.inc"
  };
  const auto found = pieces.find(name.find('/') == std::string::npos ? "pieces/" + name : name);
  if (found == pieces.end()) return {};
  std::string text;
  bool is_key = false;
  for (const std::string& part :
       split_at('@', found->second.substr(found->second.find('\n') + 1))) {
    text += is_key ? words.at(part) : part;
    is_key = !is_key;
  }
  return text;
}

std::string definition_of(const TypeName& type) {
  return (type.kind == Kind::record ? piece("record") : "") +
         fmt::format("using T = {};", type.cpp);
}

// The rest of a line that defines a value: the recorded one, or else a small number.
std::string value_text(const Result& result, const TypeName& type, const std::string& key) {
  const std::string recorded = fact(result, key);
  const std::size_t gap = recorded.find(' ');
  if (gap != std::string::npos) {
    return "from_bytes(\"" + recorded.substr(0, gap) + "\");  //" + recorded.substr(gap);
  }
  if (type.kind > Kind::record) return "T();";
  const std::string number = key == "cell" || key == "expected" ? "6" : "3";
  return type.kind == Kind::record ? "T{{" + number + "}};" : "T(" + number + ");";
}

std::string view_statement(const std::string& call) {
  if (call == "assign_element") return "element(cell) = element(operand);\n  return operand;";
  const Op op = op_named(operation_of_call(call));
  if (op == Op::none) return {};
  const std::string symbol = operation(op).symbol;
  if (call.starts_with("post_")) return "return T(element(cell)" + symbol + ");";
  if (!takes_operand(op)) return "return T(" + symbol + "element(cell));";
  return "return T(element(cell) " + symbol + (call.ends_with("_assign") ? "=" : "") + " operand);";
}

// "acq_rel" becomes "AcqRel".
std::string in_camel_case(const std::string& name) {
  std::string text;
  for (std::string word : split_at('_', name)) {
    word[0] = static_cast<char>(std::toupper(word[0]));
    text += word;
  }
  return text;
}

// The body of a function of `cell`, `operand` and `expected` that makes a call of the check's
// subject and returns its result. Empty if Kokkos alone cannot spell the call.
std::string statement_of(const CheckSpec& spec, const std::string& call) {
  if (spec.subject == "view" && call != "exchange") return view_statement(call);
  if (!is_among(spec.subject, {"kokkos", "desul", "view"})) return {};

  std::string order;
  std::string scope;
  if (spec.subject == "desul") {
    const Names names = split_at('/', spec.family == "ordering" ? spec.variant : "relaxed/device");
    order = ", desul::MemoryOrder" + in_camel_case(names.at(0)) + "()";
    scope = ", desul::MemoryScope" + in_camel_case(names.at(1)) + "()";
  }
  const std::string operation = operation_of_call(call);
  const std::string start = (spec.subject == "desul" ? "desul" : "Kokkos") + ("::atomic_" + call) +
                            (operation == "compare_exchange" ? "(&cell, expected, operand"
                             : is_among(operation, {"load", "inc", "dec"}) ? "(&cell"
                                                                           : "(&cell, operand");
  if (operation == "compare_exchange" && call != operation) {
    return "return " + start + order + order + scope + ") ? operand : expected;";
  }
  const bool has_result = call.find("fetch") != std::string::npos ||
                          is_among(call, {"load", "exchange", "compare_exchange"});
  const std::string statement = start + order + scope + ");";
  return has_result ? "return " + statement : statement + "\n  return operand;";
}

std::string call_body(const Entry& failure, const TypeName& type) {
  const CheckSpec& spec = failure.spec;
  const Result& result = failure.result;
  const bool is_lost = result.symptom == "hang" || result.symptom == "crash";
  const std::string second_call = fact(result, "second_call");
  const std::string cell = fact(result, "cell");
  if (cell.empty() && !is_lost) return {};

  Words words{{"call", statement_of(spec, spec.call)},
              {"second_call", statement_of(spec, second_call.empty() ? spec.call : second_call)},
              {"neighbour", spec.family == "neighbours" ? " + 1" : ""},
              {"definition", definition_of(type)},
              {"value_bytes", cell.empty() ? "sizeof(T)" : std::to_string(cell.find(' ') / 2)},
              {"checks", ""}};
  if (cell.empty() && type.id == "padded") words["value_bytes"] = "sizeof(T::part)";
  if (cell.empty() && type.id == "long_double") words["value_bytes"] = "10";
  if (words["call"].empty() || words["second_call"].empty()) return {};
  for (const char* key : {"cell", "operand", "expected", "second_operand"}) {
    words[key] = value_text(result, type, key);
  }
  for (const std::string name : {"cell", "result"}) {
    if (fact(result, "right_" + name).empty()) continue;
    words["checks"] += fmt::format(
        "  const T right_{0} = {1}\n  check(\"{0} \" + text(right_{0}), \"{0} %s\", "
        "text(host({0})()).c_str());\n",
        name, value_text(result, type, "right_" + name));
  }
  const bool races = !second_call.empty() || (is_lost && spec.family != "values");
  return piece("type", words) + (spec.subject == "view" ? piece("element") : "") +
         (races ? piece("two_threads") + piece("two_calls", words) : piece("one_call", words));
}

std::string litmus_body(const CheckSpec& spec) {
  const std::string means = spec.subject == "litmus" ? spec.variant : spec.call;
  const bool is_full = means.starts_with("memory_fence");
  Words words{{"store", "Kokkos::atomic_store(cell, 1)"},
              {"load", "Kokkos::atomic_load(cell)"},
              {"store_fence", is_full ? "Kokkos::memory_fence();" : "Kokkos::store_fence();"},
              {"load_fence", is_full ? "Kokkos::memory_fence();" : "Kokkos::load_fence();"}};
  if (means.find("fence") == std::string::npos) {
    const auto tail = [&](const std::string& order) {
      return ", desul::MemoryOrder" + (means.starts_with("seq_cst") ? "SeqCst" : order) +
             "(), desul::MemoryScopeDevice())";
    };
    words = {{"store", "desul::atomic_store(cell, 1" + tail("Release")},
             {"load", "desul::atomic_load(cell" + tail("Acquire")},
             {"store_fence", "// The store's own order needs no fence."},
             {"load_fence", "// Nor does the load's."}};
  }
  const bool needs_one_order =
      is_among(spec.call, {"store_buffering", "two_plus_two_writes", "iriw"});
  const std::string threads = piece(needs_one_order ? "store_buffering" : "message_passing", words);
  words["threads"] = threads;
  words["first_seen"] = needs_one_order ? "0" : "1";
  return piece("litmus", words);
}

std::string scatter_body(const CheckSpec& spec, const TypeName& type) {
  static const std::map<std::string, Names> operations{
      {"scatter_view_sum", {"ScatterSum", ".operator+=", "1", "6"}},
      {"scatter_view_product", {"ScatterProd", ".operator*=", "1", "6"}},
      {"scatter_view_min", {"ScatterMin", ".update", "9", "2"}},
      {"scatter_view_max", {"ScatterMax", ".update", "1", "3"}}};
  const auto found = operations.find(spec.call);
  if (found == operations.end() || type.kind == Kind::record) return {};
  const Names& row = found->second;
  const bool is_duplicated = spec.variant.starts_with("duplicated");
  const bool is_plain =
      spec.variant == "duplicated" || spec.variant.starts_with("duplicated/non_atomic");
  return piece("scatter_view",
               {{"type", std::string(type.cpp)},
                {"operation", row[0]},
                {"update", row[1]},
                {"first", row[2]},
                {"right", row[3]},
                {"duplication", is_duplicated ? "ScatterDuplicated" : "ScatterNonDuplicated"},
                {"contribution", is_plain ? "ScatterNonAtomic" : "ScatterAtomic"}});
}

std::string body_of(const Entry& failure) {
  const CheckSpec& spec = failure.spec;
  if (failure.result.outcome == Outcome::known_defect) {
    if (std::string own = piece("reproducers/" + failure.result.defect); !own.empty()) return own;
  }
  const TypeName* type = find_type_name(spec.type);
  if (spec.subject == "libraries" || spec.family == "codegen") return {};
  if (!spec.is_composite()) return type != nullptr ? call_body(failure, *type) : "";
  std::string body;
  if (spec.is_of_order()) body = litmus_body(spec);
  if (spec.call.starts_with("scatter_view") && type != nullptr) body = scatter_body(spec, *type);
  if (spec.call.starts_with("unordered_")) body = piece("unordered_map");
  if (is_among(spec.call, {"bitset", "memory_pool"})) body = piece(spec.call);
  return body.empty() ? body : piece("two_threads") + body;
}

}  // namespace

std::string reproducer_source(const Entry& failure, const std::string& summary) {
  static const Words spaces{{"cuda", "Cuda"},     {"hip", "HIP"},         {"sycl", "SYCL"},
                            {"openmp", "OpenMP"}, {"threads", "Threads"}, {"serial", "Serial"}};
  const std::string body = body_of(failure);
  if (body.empty()) return {};
  // A site's own words stay within their comment.
  std::string comment = printable(summary);
  std::replace_if(
      comment.begin(), comment.end(), [](char c) { return c == '\n' || c == '\\'; }, ' ');
  const auto space = spaces.find(failure.spec.space);
  return piece("program",
               {{"summary", comment},
                {"space", space != spaces.end() ? space->second : "DefaultExecutionSpace"},
                {"body", body}});
}

std::string reproducer_project(const std::string& compiler_flags) {
  std::string quoted;
  for (const char letter : compiler_flags) {
    if (letter == '\\' || letter == '"' || letter == '$') quoted += '\\';
    quoted += letter;
  }
  return piece("project", {{"flags", quoted}});
}

}  // namespace atomicheck::detail
