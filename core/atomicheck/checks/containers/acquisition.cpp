// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/acquisition.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace atomicheck::detail::containers {

std::optional<std::pair<Acquisition, Acquisition>> held_at_once(
    std::vector<Acquisition> acquisitions) {
  std::sort(acquisitions.begin(), acquisitions.end(),
            [](const Acquisition& a, const Acquisition& b) { return a.taken < b.taken; });
  // The latest acquisitions, which are disjoint, by their start.
  std::map<std::uint64_t, Acquisition> latest;
  for (const Acquisition& acquisition : acquisitions) {
    auto earlier = latest.lower_bound(acquisition.start);
    if (earlier != latest.begin() && std::prev(earlier)->second.overlaps(acquisition)) --earlier;
    for (; earlier != latest.end() && earlier->second.overlaps(acquisition);
         earlier = latest.erase(earlier)) {
      if (earlier->second.returned > acquisition.taken)
        return std::pair(earlier->second, acquisition);
    }
    latest.emplace(acquisition.start, acquisition);
  }
  return std::nullopt;
}

std::vector<Acquisition> Acquirer::contenders() const {
  std::vector<Acquisition> acquisitions(site_.race_size());
  for (int call = 0; !site_.on_host && call < site_.race_size(); ++call) {
    if (call % device_pool_size >= device_pool_size * device_pool_size / site_.race_size())
      acquisitions[call].length = 0;
  }
  return acquisitions;
}

std::vector<Acquisition> Acquirer::race(const std::vector<Acquisition>& wanted, int most_holders) {
  const auto count = static_cast<int>(wanted.size());
  const int iterations = most_holders == 0 ? count : std::min(most_holders, count);
  driver_.launch({acquisitions_.upload(wanted), clock_.upload({0}), iterations, count / iterations},
                 nullptr);
  std::vector<Acquisition> acquisitions = acquisitions_.download();
  acquisitions.resize(count / iterations * iterations);
  std::erase_if(acquisitions,
                [](const Acquisition& acquisition) { return acquisition.length == 0; });
  return acquisitions;
}

Acquisition Acquirer::call(AcquisitionCall::Kind kind, const Acquisition& acquisition) {
  driver_.launch(one_call, calls_.upload({{kind, acquisition}}));
  return calls_.download().front().acquisition;
}

}  // namespace atomicheck::detail::containers
