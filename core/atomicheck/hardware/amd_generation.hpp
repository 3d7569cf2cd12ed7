// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <string_view>

namespace atomicheck::detail {

// AMD's targets, in groups that have the same atomics and the same caches.
enum class AmdGeneration : std::uint8_t {
  gfx906,  // MI50, and the rest of Vega
  gfx908,  // MI100
  gfx90a,  // MI200
  gfx942,  // MI300, and the MI350's gfx950
  gfx10,
  gfx11,
  gfx12,
  gfx125,
  unknown,
};

// Takes a target with or without its features: "gfx90a:sramecc+:xnack-".
constexpr AmdGeneration amd_generation(std::string_view target) {
  target = target.substr(0, target.find(':'));
  // Code for a generic target runs on every member of its family.
  if (target == "gfx9-generic") return AmdGeneration::gfx906;
  if (target == "gfx9-4-generic") return AmdGeneration::gfx942;
  if (target == "gfx10-1-generic" || target == "gfx10-3-generic") return AmdGeneration::gfx10;
  if (target == "gfx11-generic") return AmdGeneration::gfx11;
  if (target == "gfx12-generic") return AmdGeneration::gfx12;
  if (target == "gfx12-5-generic") return AmdGeneration::gfx125;
  if (target == "gfx900" || target == "gfx906") return AmdGeneration::gfx906;
  if (target == "gfx908") return AmdGeneration::gfx908;
  if (target == "gfx90a") return AmdGeneration::gfx90a;
  if (target == "gfx940" || target == "gfx942" || target == "gfx950") return AmdGeneration::gfx942;
  // The last digit of these is a stepping.
  target.remove_suffix(target.empty() ? 0 : 1);
  if (target == "gfx101" || target == "gfx103") return AmdGeneration::gfx10;
  if (target == "gfx110" || target == "gfx115") return AmdGeneration::gfx11;
  if (target == "gfx125") return AmdGeneration::gfx125;
  return target == "gfx120" ? AmdGeneration::gfx12 : AmdGeneration::unknown;
}

}  // namespace atomicheck::detail
