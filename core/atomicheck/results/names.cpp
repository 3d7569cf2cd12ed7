// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>
#include <vector>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

#define ATOMICHECK_TYPE(NAME, KIND, BITS, PROPERTIES, ...) {#NAME, #__VA_ARGS__, Kind::KIND, BITS},
constexpr TypeName type_names[] = {
#include "atomicheck/model/types.inc"
};
#undef ATOMICHECK_TYPE

// The fixed-width integers are those of 64-bit Linux.
// clang-format off
constexpr auto nicknames = std::to_array<std::pair<const char*, const char*>>({
    {"int8", "signed_char"}, {"uint8", "unsigned_char"}, {"int16", "short"},
    {"uint16", "unsigned_short"}, {"int32", "int"}, {"uint32", "unsigned"}, {"int64", "long"},
    {"uint64", "unsigned_long"}, {"uint128", "unsigned_int128"}, {"size", "unsigned_long"},
    {"ptrdiff", "long"}, {"ssize", "long"}, {"intptr", "long"}, {"uintptr", "unsigned_long"},
    {"float16", "half"}, {"fp16", "half"}, {"bfloat16", "bhalf"}, {"nv_bfloat16", "bhalf"},
    {"hip_bfloat16", "bhalf"}, {"double_long", "long_double"},
    {"bf16", "bhalf"}, {"fp32", "float"}, {"float32", "float"}, {"float64", "double"},
    {"fp64", "double"}, {"omp", "openmp"},
    {"cas", "compare_exchange"}, {"xchg", "exchange"}, {"exch", "exchange"},
    {"compare_and_swap", "compare_exchange"}, {"scatterview", "scatter_view"},
    {"unorderedmap", "unordered_map"}, {"memorypool", "memory_pool"}, {"binsort", "bin_sort"},
    {"uniquetoken", "unique_token"},
});
// clang-format on

// C++ takes the words of an integer type in any order, and g++ prints "long unsigned int".
void add_spellings(const TypeName& type, std::vector<Alias>& aliases) {
  const Names words = split_at('_', type.id);
  const bool is_char = is_among("char", words);
  const bool takes_int = !is_char && type.bits != 128 && !is_among("int", words);
  const bool takes_signed = !is_char && !is_among("unsigned", words);
  for (Names spelling : {Names{}, Names{"int"}, Names{"signed"}, Names{"int", "signed"}}) {
    if ((!takes_int && is_among("int", spelling)) ||
        (!takes_signed && is_among("signed", spelling))) {
      continue;
    }
    spelling.insert(spelling.end(), words.begin(), words.end());
    std::sort(spelling.begin(), spelling.end());
    do {
      std::string typed;
      for (const std::string& word : spelling) typed += (typed.empty() ? "" : "_") + word;
      aliases.push_back({typed, std::string(type.id)});
    } while (std::next_permutation(spelling.begin(), spelling.end()));
  }
}

std::vector<Alias> make_aliases() {
  std::vector<Alias> aliases{{"signed", "int"}};
  for (const auto& [typed, id] : nicknames) aliases.push_back({typed, id});
  for (const TypeName& type : type_names) {
    if (type.kind == Kind::integer) add_spellings(type, aliases);
  }
  return aliases;
}

std::string lower_case_words(std::string_view typed) {
  std::string text;
  for (const unsigned char letter : typed) {
    if (std::isalnum(letter) != 0 || letter > 127) {
      text += static_cast<char>(std::tolower(letter));
    } else if (!text.empty() && text.back() != '_') {
      text += '_';
    }
  }
  if (text.ends_with('_')) text.pop_back();
  return text;
}

}  // namespace

std::span<const Alias> other_names() {
  static const std::vector<Alias> aliases = make_aliases();
  return aliases;
}

const TypeName* find_type_name(std::string_view id) {
  for (const TypeName& name : type_names) {
    if (name.id == id) return &name;
  }
  return nullptr;
}

std::string operation_of_call(std::string call) {
  for (const std::string_view prefix : {"fetch_", "pre_", "post_"}) {
    if (call.starts_with(prefix)) call.erase(0, prefix.size());
  }
  for (const std::string_view suffix : {"_fetch", "_assign", "_strong", "_weak", "rement"}) {
    if (call.ends_with(suffix)) call.resize(call.size() - suffix.size());
  }
  return call == "assign" ? "store" : call;
}

std::string id_name(std::string_view typed) {
  std::string name = lower_case_words(typed);
  for (const std::string_view prefix :
       {"kokkos_", "desul_", "std_", "experimental_", "impl_", "floating_point_wrapper_"}) {
    if (name.starts_with(prefix) && name != "std_threads") name.erase(0, prefix.size());
  }
  // Also the vendors' atomicAdd.
  for (const std::string_view prefix : {"atomic_", "atomic"}) {
    if (name.starts_with(prefix) && name != "atomic" && name != "atomic_view") {
      name.erase(0, prefix.size());
    }
  }
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  for (const Alias& alias : other_names()) {
    if (alias.typed == name) return alias.id;
  }
  return name;
}

}  // namespace atomicheck::detail
