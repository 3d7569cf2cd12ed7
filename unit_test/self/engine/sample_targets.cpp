// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/self/engine/sample_targets.hpp"

#include <algorithm>

#include "atomicheck/engine/space/host_space.hpp"
#include "atomicheck/model/describe_type.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"

namespace atomicheck::detail {
namespace {

template <class T>
Target target_of(const char* name) {
  static HostSpace space("model", Space::Agents::host_threads, [] { return 2; });
  Target target;
  target.space = &space;
  target.type = describe_type<T>(name);
  target.subject.api = KokkosFunctions::api(target.type);
  return target;
}

}  // namespace

const std::vector<Target>& sample_targets() {
  static const std::vector<Target> targets{target_of<signed char>("signed_char"),
                                           target_of<unsigned short>("unsigned_short"),
                                           target_of<int>("int"),
                                           target_of<unsigned>("unsigned"),
                                           target_of<long long>("long_long"),
                                           target_of<float>("float"),
                                           target_of<double>("double"),
                                           target_of<Kokkos::complex<double>>("complex_double"),
                                           target_of<Record<float, 3>>("float3")};
  return targets;
}

const TypeModel& sample_type(std::string_view name) {
  const std::vector<Target>& targets = sample_targets();
  return std::find_if(targets.begin(), targets.end(),
                      [&](const Target& target) { return target.type.name == name; })
      ->type;
}

}  // namespace atomicheck::detail
