// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/kernel/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <optional>

namespace atomicheck::detail {
namespace {

template <class T>
T number_at(const std::byte* bytes) {
  T number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

template <class T>
std::optional<double> plausible_number(const Output& output, const std::byte* bytes) {
  const T number = number_at<T>(bytes);
  const bool counts = output.member == MemberKind::floating ? std::isfinite(number)
                                                            : std::isnormal(number) || number == 0;
  return counts ? std::optional<double>(number) : std::nullopt;
}

// The member at `bytes`, if it is a finite floating number. In a struct, a member counts as one if
// its bits are those of a normal number, which those of small integers are not.
std::optional<double> floating_at(const Output& output, const std::byte* bytes) {
  if (output.member != MemberKind::floating && output.member != MemberKind::unknown)
    return std::nullopt;
  if (output.member_size == sizeof(float)) return plausible_number<float>(output, bytes);
  if (output.member_size == sizeof(double)) return plausible_number<double>(output, bytes);
  return std::nullopt;
}

double epsilon_of(const Output& output) {
  return output.member_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
}

template <class Signed>
std::string integer_text(const Output& output, const std::byte* bytes) {
  if (output.member == MemberKind::signed_integer) return std::to_string(number_at<Signed>(bytes));
  return std::to_string(number_at<std::make_unsigned_t<Signed>>(bytes));
}

std::string member_text(const Output& output, const std::byte* bytes) {
  if (output.member == MemberKind::floating) {
    return output.member_size == sizeof(float) ? fmt::to_string(number_at<float>(bytes))
                                               : fmt::to_string(number_at<double>(bytes));
  }
  if (output.member == MemberKind::unknown) {
    if (const auto number = floating_at(output, bytes)) return fmt::format("{:g}", *number);
  }
  switch (output.member_size) {
    case 1: return integer_text<std::int8_t>(output, bytes);
    case 2: return integer_text<std::int16_t>(output, bytes);
    case 4: return integer_text<std::int32_t>(output, bytes);
    default: return integer_text<std::int64_t>(output, bytes);
  }
}

// Calls `visit` with the offset of each member that differs, and by how much: infinitely, unless
// both are floating numbers.
template <class Visitor>
void for_each_difference(const ImageLayout::Placed& output, const Image& a, const Image& b,
                         const Visitor& visit) {
  if (output.per_thread ||
      std::memcmp(&a[output.start], &b[output.start], output.bytes.size()) == 0)
    return;
  const auto size = static_cast<std::int64_t>(output.member_size);
  for (std::int64_t offset = output.start; offset < output.end; offset += size) {
    if (std::memcmp(&a[offset], &b[offset], size) == 0 || !has_cell_at(output, offset)) continue;
    const auto one = floating_at(output, &a[offset]);
    const auto other = floating_at(output, &b[offset]);
    visit(offset, one && other ? std::abs(*one - *other) : HUGE_VAL);
  }
}

}  // namespace

std::string value_text(const Output& output, const std::byte* bytes) {
  std::vector<std::string> members;
  for (std::size_t at = 0; at < output.value_size; at += output.member_size)
    members.push_back(member_text(output, bytes + at));
  return members.size() == 1 ? members.front() : fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::vector<std::int64_t> changed_cells(const ImageLayout::Placed& output, const Image& before,
                                        const Image& after, double tolerance) {
  std::vector<std::int64_t> cells;
  for_each_difference(output, before, after, [&](std::int64_t offset, double difference) {
    const std::int64_t cell = cell_start(output, offset);
    if (difference > tolerance && (cells.empty() || cells.back() != cell)) cells.push_back(cell);
  });
  return cells;
}

OrderVariations::OrderVariations(const ImageLayout& layout, Image reference)
    : layout_(layout), reference_(std::move(reference)) {
  for (const ImageLayout::Placed& output : layout.outputs()) {
    Variation variation{output.label};
    for (std::int64_t offset = output.start; offset < output.end;
         offset += static_cast<std::int64_t>(output.member_size)) {
      const auto number = floating_at(output, &reference_[offset]);
      if (number && has_cell_at(output, offset))
        variation.largest_magnitude = std::max(variation.largest_magnitude, std::abs(*number));
    }
    variations_.push_back(variation);
  }
}

bool OrderVariations::depends_on_order(const ImageLayout::Placed& output) const {
  return variations_[&output - layout_.outputs().data()].depends_on_order;
}

void OrderVariations::add(const Image& result) {
  for (std::size_t index = 0; index < variations_.size(); ++index) {
    const ImageLayout::Placed& output = layout_.outputs()[index];
    Variation& variation = variations_[index];
    // Rounding that costs two thirds of the digits cannot be told from another result.
    const double most_rounding = std::cbrt(epsilon_of(output)) * variation.largest_magnitude;
    for_each_difference(
        output, reference_, result, [&](std::int64_t /*offset*/, double difference) {
          if (difference > most_rounding) variation.depends_on_order = true;
          if (std::isfinite(difference))
            variation.largest_difference = std::max(variation.largest_difference, difference);
        });
  }
}

std::vector<std::int64_t> OrderVariations::unexplained_cells(const ImageLayout::Placed& output,
                                                             const Image& result) const {
  const Variation& variation = variations_[&output - layout_.outputs().data()];
  // A few orders do not show all the rounding that there can be.
  const double tolerance =
      8 * variation.largest_difference + 16 * epsilon_of(output) * variation.largest_magnitude;
  return changed_cells(output, reference_, result, tolerance);
}

}  // namespace atomicheck::detail
