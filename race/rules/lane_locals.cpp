// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// On a GPU each lane has its own copy of a thread's local variables. So what one iteration of a
// vector range writes to one, neither the next iteration nor the code after the range may read.

#include <algorithm>
#include <vector>

#include "race/rules/accesses.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

struct LocalWrite {
  Address address;
  std::size_t size;
  SiteId site;
  int thread;
  std::uint64_t loop;
  std::int64_t iteration;
  std::uint64_t value;  // once its loop has ended
};

constexpr std::size_t most_locals = 16;

struct {
  std::vector<LocalWrite>& writes = *new std::vector<LocalWrite>;
  std::uint64_t loops = 0;
  std::uint64_t loop = 0;  // the running one, or 0
  Address frame = 0;       // of its caller: what lies below is the iteration's own
} locals;

std::int64_t own_iteration() {
  const Position& position = actors.position();
  return position.vector_range != 0 ? position.lane : position.index;
}

void choose_hooks() {
  const bool has_writes = !locals.writes.empty();
  running.private_size_for_reads = has_writes ? 0 : running.private_size;
  running.private_size_for_writes = has_writes || locals.loop != 0 ? 0 : running.private_size;
}

bool overlaps(const LocalWrite& write, Address address, std::size_t size) {
  return address < write.address + write.size && write.address < address + size;
}

}  // namespace

void begin_lane_loop() {
  locals.loop = ++locals.loops;
  locals.frame = reinterpret_cast<Address>(__builtin_frame_address(0));
  choose_hooks();
}

void end_lane_loop() {
  for (LocalWrite& write : locals.writes) {
    if (write.loop == locals.loop) write.value = bits_at(write.address, write.size);
  }
  locals.loop = 0;
  choose_hooks();
}

void note_local_write(Address address, std::size_t size, Address code) {
  const Pause pause;
  std::erase_if(locals.writes, [&](const LocalWrite& own) { return overlaps(own, address, size); });
  if (locals.loop != 0 && address >= locals.frame && size <= 8 &&
      locals.writes.size() < most_locals) {
    locals.writes.push_back({address, size, site_at(code, size), actors.position().thread,
                             locals.loop, own_iteration(), 0});
  }
  choose_hooks();
}

void check_local_read(Address address, std::size_t size, Address code) {
  const auto write = std::ranges::find_if(locals.writes, [&](const LocalWrite& own) {
    return own.address == address && own.size == size;
  });
  if (write == locals.writes.end()) return;
  const Position& position = actors.position();
  // In a later range, an iteration may read what the same one wrote. And another value means that
  // code without hooks has put another variable there.
  const bool is_in_range = position.vector_range != 0 || position.nest == Nest::team_vector_range;
  if (write->loop == locals.loop ? write->iteration == own_iteration()
                                 : is_in_range || write->value != bits_at(address, size))
    return;
  const Pause pause;
  const SiteId site = site_at(code, size);
  Observation* const observation = findings.add(Rule::lane_local, write->site, site, address);
  if (observation == nullptr) return;
  observation->team = std::to_string(actors.index());
  observation->earlier = {
      write->site, AccessKind::write, {"vector iteration", std::to_string(write->iteration)}, {}};
  observation->later = party_at(clock.now, site, AccessKind::read, Relation::other_lane);
}

void forget_lane_locals(int thread) {
  if (locals.writes.empty()) return;
  std::erase_if(locals.writes, [thread](const LocalWrite& own) { return own.thread == thread; });
  choose_hooks();
}

void forget_all_lane_locals() {
  locals.writes.clear();
  locals.loop = 0;
  choose_hooks();
}

}  // namespace atomicheck::race
