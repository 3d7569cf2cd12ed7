// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/map.hpp"

#include "atomicheck/checks/containers/map_run.hpp"

namespace atomicheck::detail::containers {

void add_map_checks(Catalog& catalog, const Site& site, MapKind kind, MakeDriver<MapDriver> make) {
  const bool is_set = kind == MapKind::colliding_set;
  const auto id = [&](const char* use) {
    return is_set ? site.spec({"unordered_set", map_topic()}, "long_long", use)
                  : site.spec({"unordered_map", map_topic()}, "double", use);
  };
  const auto replay = [=](const Site& own) {
    return std::bind_front(&MapRun::replay, std::make_shared<MapRun>(own, kind, make));
  };
  SequencePlan plan{{MapRun::create},
                    {MapRun::insert, MapRun::insert, MapRun::insert, MapRun::insert, MapRun::insert,
                     MapRun::erase, MapRun::erase, MapRun::misplace, MapRun::find, MapRun::find,
                     MapRun::clear, MapRun::copy, MapRun::reset_flag}};
  // A rehash may lose keys that collide, which has a check of its own.
  if (!is_set) plan.kinds.insert(plan.kinds.end(), 2, MapRun::rehash);
  add_sequence_check(catalog, site, id("sequence"), plan, replay);
  add_race_check(catalog, site, id(is_set ? "overflow" : "race"), [=](const Site& own) {
    return
        [is_set, run = std::make_shared<MapRun>(own, kind, make)](Random& random, Result& defect) {
          return is_set ? run->race_to_overflow(random, defect) : run->race(random);
        };
  });
  if (is_set) {
    add_race_check(catalog, site, id("rehash"), [=](const Site& own) {
      return std::bind_front(&MapRun::rehash_nearly_full,
                             std::make_shared<MapRun>(own, kind, make));
    });
    Check& check = catalog.emplace_back();
    check.spec = id("erase");
    check.run = [=](const Effort& /*effort*/, Random& /*random*/) {
      return MapRun(site, kind, make).erase_from_set();
    };
    return;
  }
  plan.kinds.insert(plan.kinds.end(), 2, MapRun::deep_copy);
  plan.symptom = "stale-size";
  plan.example = {{MapRun::create}, {MapRun::insert}, {MapRun::deep_copy}};
  add_sequence_check(catalog, site, id("deep_copy"), plan, replay);
}

}  // namespace atomicheck::detail::containers
