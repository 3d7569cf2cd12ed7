// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/operations_used.hpp"

#include <array>

namespace atomicheck::detail {
namespace {

struct Composite {
  std::string_view start;  // of the operation in the id
  const char* name;
  std::string_view uses;
};

constexpr auto composites = std::to_array<Composite>({
    {"scatter_view_sum", "ScatterView", "add,sub,inc,dec"},
    {"scatter_view_product", "ScatterView", "mul,div,compare_exchange"},
    {"scatter_view_min", "ScatterView", "min,compare_exchange"},
    {"scatter_view_max", "ScatterView", "max,compare_exchange"},
    {"scatter_forces", "the pattern scatter_forces", "add,sub"},
    {"transposed_product", "the pattern transposed_product", "add,load"},
    {"arg_min", "the pattern arg_min", "min,load"},
    {"claim_slots", "the pattern claim_slots", "add,inc"},
    {"hash_insertion", "the pattern hash_insertion", "compare_exchange,add,inc,load"},
    {"union_find", "the pattern union_find", "compare_exchange,min,load,store"},
    {"tree_build", "the pattern tree_build", "compare_exchange,exchange,add,inc,load,store"},
    {"unordered_", "UnorderedMap", "compare_exchange,or,and,add,load,store"},
    {"bitset", "Bitset", "or,and,load"},
    {"memory_pool", "MemoryPool", "compare_exchange,or,and,add,sub,load,store"},
    {"unique_token", "UniqueToken", "compare_exchange,exchange,or,and,add,sub,load,store"},
    {"random", "the random number pool", "compare_exchange,exchange,load,store"},
    {"bin_sort", "BinSort", "add,inc,load"},
    {"reduce_by_key", "atomicheck::reduce_by_key", "add,min,max,compare_exchange"},
    {"atomic_ref", "desul::AtomicRef", "add,sub,inc,load,store,exchange"},
    {"mdspan", "an atomic mdspan", "add,sub,inc,load,store"},
    {"dyn_rank_view", "an atomic DynRankView", "add,sub,inc,load,store"},
    {"offset_view", "an atomic OffsetView", "add,sub,inc,load,store"},
    {"atomic_view", "an atomic View", "add,sub,inc,load,store"},
});

const Composite* find_composite(const CheckId& id) {
  for (const Composite& composite : composites) {
    if (id.operation.starts_with(composite.start)) return &composite;
  }
  return nullptr;
}

std::string without_form(std::string name) {
  for (const std::string_view prefix : {"fetch_", "pre_", "post_"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  for (const std::string_view suffix : {"_fetch", "_assign", "_strong", "_weak", "rement"}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return name == "assign" ? "store" : name;
}

}  // namespace

bool tests_order(const CheckId& id) { return id.subject == "litmus" || id.variant == "handover"; }

bool is_composite(const CheckId& id) {
  return tests_order(id) || id.family == "containers" ||
         (id.family == "patterns" && id.subject != "libraries");
}

bool is_view_expression(const CheckId& id) {
  return id.subject == "view" && id.operation != "load" &&
         without_form(id.operation) == id.operation;
}

bool is_basic(const CheckId& id) {
  return is_among(id.family, {"values", "contention", "tearing", "neighbours"}) &&
         (id.variant.empty() || id.variant == "std_threads") && !is_view_expression(id);
}

std::string operation_of(const CheckId& id) {
  if (tests_order(id)) {
    const bool by_fences =
        (id.subject == "litmus" ? id.variant : id.operation).find("fence") != std::string::npos;
    return by_fences ? "Kokkos's fences" : "desul's memory orders";
  }
  if (is_view_expression(id)) return "a View's " + id.operation;
  if (!is_composite(id)) return without_form(id.operation);
  const Composite* composite = find_composite(id);
  return composite != nullptr ? composite->name : id.operation;
}

Names operations_used(const CheckId& id) {
  if (tests_order(id)) {
    Names names{"load", "store", without_form(id.operation)};
    if (id.operation == "spin_lock") names.insert(names.end(), {"exchange", "compare_exchange"});
    if (id.operation == "release_sequence") names.emplace_back("add");
    return names;
  }
  if (is_view_expression(id)) return {operation_of(id), "load"};
  if (!is_composite(id)) return {operation_of(id)};
  const Composite* composite = find_composite(id);
  return composite != nullptr ? split_at(',', composite->uses) : Names{};
}

std::string fact(const Result& result, const std::string& key) {
  const auto found = result.facts.find(key);
  return found == result.facts.end() ? "" : found->second;
}

Names rivals_of(const Result& result) { return split_at(',', fact(result, "rivals")); }

}  // namespace atomicheck::detail
