// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail::planted {

enum class Where : std::uint8_t { anywhere, host, device, nowhere };
enum FaultNumber : std::uint16_t { no_fault, not_atomic, wrong_return, first_hand_written };

// The parameters of the planted subject.
struct FaultyCall {
  std::uint16_t fault = no_fault;
  Call call{};
};

// The one check of the call that must catch a fault, and where it can.
struct Catcher {
  std::string_view family;
  std::string_view variant = {};
  Where where = Where::anywhere;
};

struct PlantedFault {
  std::string name;
  FaultyCall faulty;
  Catcher catcher;
};

// Those that the faults of a type do not need have nothing to run.
struct MemoryLaunchers {
  Launcher in_teams;
  Launcher in_three_dimensions;
  Launcher on_two_instances;
  Launcher in_graph;
};

// Adds the check of each fault, and those of the generated faults of every call. The fault's name
// stands in the id where the subject's would. The subject `none` has no fault, and must pass.
void add_planted_faults(Catalog& catalog, const Target& target, const MemoryLaunchers& launchers,
                        std::vector<PlantedFault> faults);

// Adds the one of `checks` with this operation and variant, under the fault's name.
void add_catcher(Catalog& catalog, const Catalog& checks, const std::string& fault,
                 const std::string& operation, std::string_view variant);

template <int Share>
void add_types(Catalog& catalog);

void add_fence_faults(Catalog& catalog);
void add_ordered_call_faults(Catalog& catalog);

}  // namespace atomicheck::detail::planted
