// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/litmus/settings.hpp"

#include <algorithm>
#include <numeric>

namespace atomicheck::detail {
namespace {

constexpr int most_host_threads = 8;
constexpr int host_instances = 1024;
constexpr int largest_team = 256;
constexpr int most_words_per_location = 1 << 22;

int power_of_two_up_to(int exponent, Random& random) { return 1 << random.below(exponent + 1); }

Shuffle draw_shuffle(std::uint32_t size, Random& random) {
  if (random.one_in(2)) return {};
  const int limit = static_cast<int>(size);
  int factor = 1 + random.below(limit);
  while (std::gcd(factor, limit) != 1) ++factor;
  return {static_cast<std::uint32_t>(factor), static_cast<std::uint32_t>(random.below(limit))};
}

void draw_host_shape(LitmusSetting& setting, int threads, Random& random) {
  const int groups = 1 + random.below(threads / setting.width);
  setting.team_size = setting.within_team ? setting.width : 1;
  setting.testing_teams = groups * setting.width / setting.team_size;
  const int spare_teams = threads / setting.team_size - setting.testing_teams;
  setting.stressing_teams = random.below(spare_teams + 1);
  setting.rounds = host_instances / groups;
  setting.rounds_per_barrier = power_of_two_up_to(4, random);
}

void draw_device_shape(LitmusSetting& setting, int threads, const Space& space, Random& random) {
  if (!setting.within_team && space.teams_at_once() < setting.width) setting.width = 2;
  // Within a team each role gets whole warps, so that the roles run side by side.
  const int least = space.warp_size() * (setting.within_team ? setting.width : 1);
  setting.team_size = least * (1 + random.below(std::max(1, largest_team / least)));
  const int teams =
      std::max(std::min(threads / setting.team_size, space.teams_at_once()), setting.width);
  const int groups = std::max(1, teams / setting.width / power_of_two_up_to(3, random));
  setting.testing_teams = groups * setting.width;
  setting.stressing_teams = random.one_in(3) ? 0 : random.below(teams - setting.testing_teams + 1);
  setting.rounds = 4 * power_of_two_up_to(3, random);
  setting.rounds_per_barrier = power_of_two_up_to(4, random);
}

}  // namespace

int litmus_threads(const Space& space) {
  const int threads = space.usable_threads();
  return space.is_device() ? threads / 4 : std::min(threads, most_host_threads);
}

LitmusSetting draw_setting(const Space& space, int roles, bool within_team, Random& random) {
  const int threads = litmus_threads(space);
  LitmusSetting setting;
  setting.within_team = within_team;
  setting.width = threads >= roles ? roles : 2;
  space.is_device() ? draw_device_shape(setting, threads, space, random)
                    : draw_host_shape(setting, threads, random);
  setting.stride = power_of_two_up_to(5, random);
  const int instances = static_cast<int>(setting.instances());
  while (setting.stride > 1 && instances > most_words_per_location / setting.stride) {
    setting.stride /= 2;
  }
  setting.stressed_lines = power_of_two_up_to(6, random);
  setting.stress_pattern = random.below(16);
  setting.own_stress = random.one_in(2) ? 0 : 1 + random.below(4);
  for (Shuffle& partners : setting.partners)
    partners = draw_shuffle(setting.partner_pool(), random);
  for (Shuffle& addresses : setting.addresses) addresses = draw_shuffle(instances, random);
  return setting;
}

}  // namespace atomicheck::detail
