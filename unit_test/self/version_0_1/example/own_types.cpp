#include <Kokkos_Core.hpp>
#include <atomicheck/check_type.hpp>
#include <iostream>

namespace {

// A value and its derivative.
struct alignas(16) Dual {
  double value;
  double slope;

  KOKKOS_FUNCTION Dual operator+(Dual b) const { return {value + b.value, slope + b.slope}; }
  KOKKOS_FUNCTION Dual operator-(Dual b) const { return {value - b.value, slope - b.slope}; }
  KOKKOS_FUNCTION Dual operator*(Dual b) const {
    return {value * b.value, value * b.slope + slope * b.value};
  }
  KOKKOS_FUNCTION bool operator==(Dual b) const { return value == b.value && slope == b.slope; }
};

struct Vector3 {
  float x, y, z;

  KOKKOS_FUNCTION Vector3 operator+(Vector3 b) const { return {x + b.x, y + b.y, z + b.z}; }
};

// atomic_min on this finds the lightest edge.
struct alignas(8) Edge {
  float weight;
  int index;

  KOKKOS_FUNCTION bool operator<(Edge b) const {
    return weight != b.weight ? weight < b.weight : index < b.index;
  }
};

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const auto dual = atomicheck::check_type<Dual>({{1.5, 2}, {-0.25, 3}, {4, -1}, {7, 0.5}});
  std::cout << dual;
  dual.save("dual.json");

  const auto vector = atomicheck::check_type<Vector3>({{1, 2, 3}, {-4, 0.5, 6}, {7, -8, 0.25}});
  const auto edge = atomicheck::check_type<Edge>({{2.5, 7}, {2.5, 3}, {-1, 40}, {9, 0}, {0.5, 11}});
  std::cout << vector << edge;

  return dual.passed() && vector.passed() && edge.passed() ? 0 : 1;
}
