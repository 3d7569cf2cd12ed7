#include "../catalog.hpp"
#include "add_patterns.hpp"

namespace atomicheck::detail {

void add_pattern_checks(Catalog& catalog) {
  for_each_space([&](auto space) {
    patterns::add_patterns<typename decltype(space)::type>(catalog, "kokkos");
  });
}

}  // namespace atomicheck::detail
