// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "atomicheck/isa/text.hpp"
#include "atomicheck/support/tool.hpp"

namespace atomicheck::detail::scan {

using namespace codegen;

namespace {

constexpr std::size_t longest_name = 110;

// The place after the bracket that closes the one at `open`.
std::size_t end_of_group(std::string_view text, std::size_t open, char close) {
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    depth += text[at] == text[open] ? 1 : text[at] == close ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return text.size();
}

// Leaves names and template arguments, with no angle bracket that is not one of theirs.
std::string simplified(std::string_view text) {
  std::string simple;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (simple.ends_with("operator") && contains("(<>/-[ ", {&letter, 1})) {
      at = letter == '(' ? at + 2 : std::max(at + 1, text.find_first_not_of("<>=/-[]", at));
      simple += letter == '(' ? "()" : "_";
    } else if (letter == '(' || letter == '[') {
      const std::size_t end = end_of_group(text, at, letter == '(' ? ')' : ']');
      if (simple.ends_with('&')) simple += simplified(text.substr(at + 1, end - at - 2));
      if (simple.ends_with(' ') && letter == '[') simple.pop_back();
      const bool is_anonymous = text.substr(at).starts_with("(anonymous namespace)::");
      at = is_anonymous ? end + 2 : end;
      for (const std::string_view word : {" const", " volatile", " &&", " &", "<<", "<", "->"}) {
        if (text.substr(at).starts_with(word)) at += word.size();
      }
    } else {
      if (!text.substr(at).starts_with(" >")) simple += letter;
      ++at;
    }
  }
  return simple;
}

// Keeps so many levels of template arguments.
std::string elided(std::string_view text, int levels) {
  std::string kept;
  int depth = 0;
  for (const char letter : text) {
    if (letter == '>') --depth;
    if (depth <= levels) kept += letter;
    if (letter == '<' && ++depth == levels + 1) kept += "...";
  }
  return kept;
}

std::string shortened(std::string_view text) {
  for (int levels = 3;; --levels) {
    const std::string kept = elided(text, levels);
    if (kept.size() <= longest_name || levels == 0) return kept.substr(0, 2 * longest_name);
  }
}

std::string_view without_return_type(std::string_view text) {
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    depth += text[at] == '<' ? 1 : text[at] == '>' ? -1 : 0;
    if (text[at] == ' ' && depth == 0) start = at + 1;
  }
  return text.substr(start);
}

// Those of its first template.
std::vector<std::string_view> arguments_of(std::string_view text) {
  const std::size_t open = text.find('<');
  if (open == std::string_view::npos) return {};
  return split_operands(text.substr(open + 1, end_of_group(text, open, '>') - open - 2));
}

bool is_launcher(std::string_view text) {
  return starts_with_any(
      text, {"Kokkos::parallel_", "Kokkos::Impl::Parallel", "Kokkos::Impl::cuda_parallel_launch",
             "Kokkos::Impl::hip_parallel_launch", "Kokkos::Impl::CombinedFunctorReducer<",
             "Kokkos::Impl::CombinedReductionFunctorWrapper", "Kokkos::Impl::HostIterateTile<"});
}

bool is_policy(std::string_view text) {
  return text.starts_with("Kokkos::") && contains(up_to(text, "<"), "Policy");
}

// Not a label, a number or an index type.
bool may_be_functor(std::string_view text) {
  return !is_one_of(up_to_any(text, " *&"), {"", "void", "bool", "true", "false", "char", "short",
                                             "int", "long", "unsigned"}) &&
         std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         !starts_with_any(text, {"std::__cxx11::basic_string", "std::integer_sequence",
                                 "std::__1::basic_string"});
}

// nvcc wraps a lambda in a type that names the enclosing function and numbers the lambda.
std::string without_nvcc_wrapper(std::string_view text) {
  for (const std::string_view argument : arguments_of(text)) {
    if (!text.starts_with("__nv_") || !argument.starts_with("__nv_dl_tag<")) continue;
    const std::vector<std::string_view> tag = arguments_of(argument);
    if (tag.size() < 3 || !tag[1].starts_with('&')) continue;
    return std::string(without_return_type(tag[1].substr(1))) + "::{lambda#" +
           std::string(up_to(tag[2], "u")) + '}';
  }
  return std::string(text);
}

// Also finds the work tag, which is the argument of a policy that is not one of Kokkos's traits.
std::string_view functor_of(std::string_view launcher, std::string_view& tag) {
  std::string_view functor;
  for (const std::string_view argument : arguments_of(launcher)) {
    if (functor.empty() && !is_policy(argument) && may_be_functor(argument)) functor = argument;
    if (!is_policy(argument)) continue;
    for (const std::string_view trait : arguments_of(argument)) {
      const bool is_kokkos = trait.starts_with("Kokkos::") && !contains_any(trait, {"Tag", "_tag"});
      if (may_be_functor(trait) && !is_kokkos) tag = trait;
    }
  }
  return is_launcher(functor) ? functor_of(functor, tag) : functor;
}

bool counts_references(std::string_view function) {
  return contains_any(function, {"HostSharedPtr", "SharedAllocation", "_Sp_counted", "__shared_",
                                 "__weak_", "shared_ptr", "RCPNode",
                                 "__gnu_cxx::__exchange_and_add", "__gnu_cxx::__atomic_add"});
}

// Its barriers, its reductions across blocks, the instances of its backends, and its tools.
bool runs_kokkos(std::string_view function) {
  return contains_any(function, {"HostBarrier", "HostThreadTeam", "inter_block",
                                 "ReductionsFunctor", "get_scratch_index", "Internal::",
                                 "ThreadsExec::", "Kokkos::Tools::", "Kokkos::Profiling::"});
}

}  // namespace

bool is_of_a_library(std::string_view name) {
  return starts_with_any(name, {"Kokkos::", "desul::", "std::", "__gnu_cxx::", "cuda::", "__nv_",
                                "__hip_", "__ockl_"});
}

std::string without_arguments(std::string_view name) { return elided(name, 0); }

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::string plain = symbol.substr(0, symbol.find('.'));  // ".cold", "._omp_fn.0"
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr), std::free);
  if (text) return text.get();
  // libstdc++ refuses symbols of over 1,024 bytes, and forms that are newer than it.
  std::string result = plain;
  for (const Command& command :
       {Command{"c++filt", "--no-recurse-limit", plain}, Command{"llvm-cxxfilt", plain}}) {
    if (result == plain) run_tool(command, [&](std::string_view line) { result = line; });
  }
  return result;
}

Name name_of_function(const std::string& demangled_symbol) {
  const std::string simple = simplified(demangled_symbol);
  std::string_view name = without_return_type(simple);
  if (!contains(demangled_symbol, "(") && name.find('.', 1) != std::string_view::npos)
    name = name.substr(0, name.find('.', 1));  // "main._omp_fn.0"
  if (is_launcher(name)) {
    std::string_view tag;
    if (const std::string_view functor = functor_of(name, tag); !functor.empty()) {
      std::string text = shortened(without_nvcc_wrapper(functor));
      // A nested tag repeats the name of its functor.
      if (tag.starts_with(std::string(functor) + "::")) tag.remove_prefix(functor.size() + 2);
      return {Name::Role::kernel, tag.empty() ? text : text + " [" + shortened(tag) + ']'};
    }
  }
  const std::string bare = elided(name, 0);
  if (bare.ends_with("::operator()")) name.remove_suffix(std::string_view("::operator()").size());
  const bool is_library = is_of_a_library(name);
  if ((is_library || name.starts_with("Teuchos::RCP")) &&
      (counts_references(bare) || runs_kokkos(bare))) {
    return {Name::Role::bookkeeping, shortened(name)};
  }
  return {is_library ? Name::Role::library : Name::Role::kernel,
          shortened(without_nvcc_wrapper(name))};
}

}  // namespace atomicheck::detail::scan
