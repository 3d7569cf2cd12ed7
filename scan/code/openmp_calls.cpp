// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The functions of OpenMP's runtimes that update a cell, or that lock for an update. GNU's libgomp
// has those that start with GOMP_, and LLVM's and Intel's libomp has all.

#include "scan/code/atomics.hpp"

namespace atomicheck::detail::scan {
namespace {

Atomic under_lock() {
  return {.mechanism = Mechanism::lock, .operation = "update", .means = Means::openmp};
}

std::string operation_in_libomp(std::string_view name) {
  static const std::map<std::string_view, const char*> operations{
      {"add", "add"},   {"sub", "add"},        {"mul", "mul"},
      {"div", "div"},   {"min", "min_or_max"}, {"max", "min_or_max"},
      {"andb", "and"},  {"orb", "or"},         {"xor", "xor"},
      {"shl", "shift"}, {"shr", "shift"},      {"rd", "load"},
      {"wr", "store"},  {"swp", "exchange"},   {"cas", "compare_exchange"}};
  const auto found = operations.find(name);
  return found == operations.end() ? "update" : found->second;
}

// "float8_add_cpt", or "16" for any update of that many bytes. libomp locks for more than 8.
Atomic libomp_atomic(std::string_view name) {
  if (starts_with_any(name, {"bool_", "val_"}))  // "val_4_cas"
    name = after(name, "_");
  const std::string_view type = up_to(name, "_");
  const std::string_view form = after(name, "_");
  const std::string_view size = type.substr(std::min(type.find_first_of("123456789"), type.size()));
  const std::int64_t bytes = number_in(up_to(size, "u")).value_or(0);
  const bool is_complex = type.starts_with("cmplx");

  Atomic atomic = under_lock();
  atomic.operation = operation_in_libomp(up_to(form, "_"));
  atomic.is_real = is_complex || type.starts_with("float");
  if (bytes == 0 || bytes > 32) return atomic;
  atomic.bits = (bytes == 10 ? 128 : 8 * bytes) * (is_complex ? 2 : 1);
  const bool is_plain_update = is_among(form, {"add", "sub", "mul", "div"});
  if (atomic.bits > 64 || (is_complex && !is_plain_update)) return atomic;
  const bool has_instruction =
      is_among(atomic.operation, {"load", "store", "exchange", "compare_exchange"}) ||
      (is_among(type, {"fixed4", "fixed8"}) &&
       is_among(form, {"add", "sub", "add_cpt", "sub_cpt"}));
  atomic.mechanism = has_instruction ? Mechanism::native : Mechanism::cas_loop;
  return atomic;
}

}  // namespace

std::optional<Atomic> openmp_atomic(std::string_view symbol) {
  if (starts_with_any(
          symbol, {"GOMP_atomic_start", "GOMP_critical_start", "GOMP_critical_name_start",
                   "__kmpc_critical", "__kmpc_set_lock", "__kmpc_set_nest_lock", "__kmpc_test_lock",
                   "__kmpc_test_nest_lock", "omp_set_lock", "omp_set_nest_lock", "omp_test_lock",
                   "omp_test_nest_lock"})) {
    return under_lock();
  }
  if (!symbol.starts_with("__kmpc_atomic_") || symbol == "__kmpc_atomic_end") return std::nullopt;
  return libomp_atomic(after(symbol, "__kmpc_atomic_"));
}

}  // namespace atomicheck::detail::scan
