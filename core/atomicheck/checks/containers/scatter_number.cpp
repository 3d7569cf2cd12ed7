// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/scatter_number.hpp"

#include <cstring>
#include <limits>

#include "atomicheck/checks/containers/transcript.hpp"

namespace atomicheck::detail::containers {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

template <class Part, int Parts>
constexpr ScalarTraits scalar_traits(const char* name, const char* spelling) {
  const auto store = [](std::byte* to, Number number) {
    const Part parts[] = {static_cast<Part>(number.real()), static_cast<Part>(number.imag())};
    std::memcpy(to, parts, Parts * sizeof(Part));
  };
  const auto load = [](const std::byte* from) {
    Part parts[2] = {};
    std::memcpy(parts, from, Parts * sizeof(Part));
    if (parts[0] == std::numeric_limits<Part>::max()) return Number(unbounded);
    if (parts[0] == std::numeric_limits<Part>::lowest()) return Number(-unbounded);
    return Number(static_cast<double>(parts[0]), static_cast<double>(parts[1]));
  };
  return {name, spelling, Parts * sizeof(Part), std::is_integral_v<Part>, Parts == 2, store, load};
}

}  // namespace

const ScalarTraits& traits_of(Scalar scalar) {
  static constexpr std::array all{scalar_traits<int, 1>("int", "int"),
                                  scalar_traits<long long, 1>("long_long", "long long"),
                                  scalar_traits<float, 1>("float", "float"),
                                  scalar_traits<double, 1>("double", "double"),
                                  scalar_traits<float, 2>("complex_float", "complex<float>"),
                                  scalar_traits<double, 2>("complex_double", "complex<double>")};
  return all.at(static_cast<std::size_t>(scalar));
}

Number identity_of(ScatterOperation operation) {
  constexpr std::array identities{0.0, 1.0, unbounded, -unbounded};
  return identities.at(static_cast<std::size_t>(operation));
}

Number combine(ScatterOperation operation, Number left, Number right) {
  if (operation == ScatterOperation::sum) return left + right;
  if (operation == ScatterOperation::product) return left * right;
  return (right.real() < left.real()) == (operation == ScatterOperation::min) ? right : left;
}

std::string shown(Number number) {
  // Adding zero drops the sign of a zero, which depends on the order of a product.
  if (number.imag() == 0) return text(number.real() + 0.0);
  return text('{', number.real() + 0.0, ", ", number.imag(), '}');
}

}  // namespace atomicheck::detail::containers
