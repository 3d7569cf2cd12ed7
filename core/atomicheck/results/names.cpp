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

constexpr auto type_names = std::to_array<TypeName>({
    {"char", "char", TypeClass::integer, 8},
    {"signed_char", "signed char", TypeClass::integer, 8},
    {"unsigned_char", "unsigned char", TypeClass::integer, 8},
    {"short", "short", TypeClass::integer, 16},
    {"unsigned_short", "unsigned short", TypeClass::integer, 16},
    {"int", "int", TypeClass::integer, 32},
    {"unsigned", "unsigned", TypeClass::integer, 32},
    {"long", "long", TypeClass::integer, 64},
    {"unsigned_long", "unsigned long", TypeClass::integer, 64},
    {"long_long", "long long", TypeClass::integer, 64},
    {"unsigned_long_long", "unsigned long long", TypeClass::integer, 64},
    {"int128", "__int128", TypeClass::integer, 128},
    {"unsigned_int128", "unsigned __int128", TypeClass::integer, 128},
    {"half", "Kokkos::Experimental::half_t", TypeClass::floating},
    {"bhalf", "Kokkos::Experimental::bhalf_t", TypeClass::floating},
    {"float", "float", TypeClass::floating},
    {"double", "double", TypeClass::floating},
    {"long_double", "long double", TypeClass::floating},
    {"complex_float", "Kokkos::complex<float>", TypeClass::complex},
    {"complex_double", "Kokkos::complex<double>", TypeClass::complex},
    {"bool", "bool", TypeClass::other},
    {"pointer", "const int*", TypeClass::other},
    {"byte3", "std::uint8_t part[3]", TypeClass::record},
    {"byte4", "std::uint8_t part[4]", TypeClass::record},
    {"short2", "std::uint16_t part[2]", TypeClass::record, 0, 4},
    {"padded", "std::uint16_t part[3]", TypeClass::record, 0, 8},
    {"int2", "std::uint32_t part[2]", TypeClass::record, 0, 8},
    {"int3", "std::uint32_t part[3]", TypeClass::record},
    {"float2", "float part[2]", TypeClass::record},
    {"float3", "float part[3]", TypeClass::record},
    {"long2", "std::uint64_t part[2]", TypeClass::record, 0, 16},
    {"double2", "double part[2]", TypeClass::record},
    {"double4", "double part[4]", TypeClass::record},
    {"double9", "double part[9]", TypeClass::record},
    {"long32", "std::uint64_t part[32]", TypeClass::record},
});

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
    if (type.type_class == TypeClass::integer) add_spellings(type, aliases);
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
