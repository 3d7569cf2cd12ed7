// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/view_type.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "atomicheck/support/text.hpp"
#include "race/launch/launch.hpp"
#include "race/report/symbols.hpp"

namespace atomicheck::race {
namespace {

std::size_t size_of_number(std::string_view type) {
  static const auto& sizes =
      *new std::map<std::string_view, std::size_t>{{"bool", 1},
                                                   {"char", 1},
                                                   {"short", 2},
                                                   {"int", 4},
                                                   {"long", 8},
                                                   {"float", 4},
                                                   {"long long", 8},
                                                   {"double", 8},
                                                   {"Kokkos::complex<float>", 8},
                                                   {"Kokkos::complex<double>", 16}};
  for (const std::string_view sign : {"unsigned ", "signed "}) {
    if (type.starts_with(sign)) type.remove_prefix(sign.size());
  }
  while (type.ends_with(' ')) type.remove_suffix(1);
  return sizes.contains(type) ? sizes.at(type) : 0;
}

std::size_t product_of(const std::vector<std::size_t>& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
}

// A View object has its dynamic extents side by side, soon after its pointer. Empty if no such
// numbers fill the allocation.
std::vector<std::size_t> extents_of(const Cell& cell, const ViewType& type) {
  const std::size_t bytes = cell.allocation->size;
  const auto with_static = [&](std::vector<std::size_t> extents) {
    extents.insert(extents.end(), type.static_extents.begin(), type.static_extents.end());
    return extents;
  };
  const std::size_t row = product_of(type.static_extents) * type.value_size;
  if (type.dynamic_rank == 0) return type.static_extents;
  if (type.dynamic_rank == 1 && row > 0) return with_static({bytes / row});
  for (std::vector<std::uint64_t> words : cell.view_words) {
    // The older View keeps three or more extents in 32 bits each.
    if (!build.has_mdspan_views && type.dynamic_rank >= 3) {
      for (const std::uint64_t both : std::exchange(words, {}))
        words.insert(words.end(), {both & 0xffffffff, both >> 32});
    }
    // In a View built on mdspan a stride may come first, which is equal to one of the extents.
    for (std::size_t skipped = build.has_mdspan_views ? 2 : 1; skipped-- > 0;) {
      if (skipped + type.dynamic_rank > words.size()) continue;
      const auto first = words.begin() + static_cast<std::ptrdiff_t>(skipped);
      std::vector<std::size_t> extents = with_static({first, first + type.dynamic_rank});
      const std::size_t count = product_of(extents);
      // Kokkos rounds an allocation up to 8 bytes.
      const bool fills = type.value_size > 0 ? bytes - count * type.value_size < 8
                                             : count > 0 && bytes % count == 0;
      if (fills && std::ranges::max(extents) <= bytes) return extents;
    }
  }
  return {};
}

// From a name such as "Kokkos::View<double* [3], Kokkos::LayoutLeft>::View(...)".
ViewType view_type_in(std::string_view function) {
  constexpr std::string_view start = "Kokkos::View<";
  ViewType type;
  if (!function.starts_with(start)) return type;
  const std::vector<std::string> arguments = template_arguments(function.substr(start.size()));
  if (arguments.empty()) return type;
  type.is_known = type.names_no_space = true;
  const std::string_view data = arguments[0];
  const std::size_t after_name = data.rfind('>') == std::string_view::npos ? 0 : data.rfind('>');
  const std::size_t end = std::min(data.find_first_of("*[(", after_name), data.size());
  type.value_size = size_of_number(data.substr(0, end));
  type.dynamic_rank = std::ranges::count(data.substr(end), '*');
  for (std::size_t at = data.find('[', end); at != std::string_view::npos;
       at = data.find('[', at + 1))
    type.static_extents.push_back(std::strtoull(&data[at + 1], nullptr, 10));
  for (const std::string_view argument : std::span(arguments).subspan(1)) {
    type.is_layout_left = type.is_layout_left || detail::contains(argument, "LayoutLeft");
    type.is_strided = type.is_strided || detail::contains(argument, "LayoutStride");
    type.names_no_space =
        type.names_no_space && detail::contains_any(argument, {"Layout", "MemoryTraits"});
  }
  return type;
}

}  // namespace

const ViewType& view_type_of(SiteId allocation) {
  static auto& types = *new std::map<SiteId, ViewType>;
  const auto [entry, is_new] = types.try_emplace(allocation);
  ViewType& type = entry->second;
  if (!is_new) return type;
  std::string places;
  for (const detail::SourceLine& frame : frames_of(allocation)) {
    if (!type.is_known) type = view_type_in(frame.function);
    places += frame.place + '\n';
  }
  // Without lines there is no telling.
  type.may_be_of_dual_view =
      !detail::contains(places, "/Kokkos_") || detail::contains(places, "/Kokkos_DualView");
  return type;
}

std::string name_of(const Cell& cell) {
  if (cell.allocation == nullptr) return cell.description;
  const Allocation& allocation = *cell.allocation;
  const std::string label = allocation.label.empty() ? "(no label)" : allocation.label;
  const auto offset = static_cast<std::int64_t>(cell.address - allocation.start);
  const ViewType& type = view_type_of(allocation.site);
  const std::vector<std::size_t> extents = extents_of(cell, type);
  const std::size_t rank = type.dynamic_rank + type.static_extents.size();
  if (!type.is_known || type.is_strided || extents.size() != rank || product_of(extents) == 0 ||
      (rank == 0 && !allocation.holds(cell.address)))
    return fmt::format("byte {} of {}", offset, label);

  const auto value_size = static_cast<std::int64_t>(
      type.value_size > 0 ? type.value_size : allocation.size / product_of(extents));
  std::int64_t number = offset / value_size - (offset % value_size < 0 ? 1 : 0);
  std::vector<std::int64_t> indices(rank);
  for (std::size_t place = 0; place < rank; ++place) {
    const std::size_t dimension = type.is_layout_left ? place : rank - 1 - place;
    const auto extent = static_cast<std::int64_t>(extents[dimension]);
    indices[dimension] = place + 1 == rank ? number : number % extent;
    number /= extent;
  }
  return fmt::format("{}({})", label, fmt::join(indices, ", "));
}

}  // namespace atomicheck::race
