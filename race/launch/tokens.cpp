// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Numbers that an actor holds for a time: those of a UniqueToken, and that of an OpenMP thread.
// Holders of one number are ordered, and the numbers are given out in turn.

#include <map>
#include <vector>

#include "race/launch/launch.hpp"
#include "race/order/synchronisation.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

struct Tokens {
  std::vector<char> is_held;
  int next = 0;
};

std::map<const void*, Tokens>& tokens = *new std::map<const void*, Tokens>;
// Of the threads of the running team.
std::map<int, int>& thread_numbers = *new std::map<int, int>;
std::vector<char>& thread_objects = *new std::vector<char>;
int next_thread_number = 0;

}  // namespace

int acquire_token(const void* owner, int count) {
  const Pause pause;
  const std::lock_guard lock(checker_mutex);
  Tokens& own = tokens[owner];
  own.is_held.resize(std::max({count, 1, static_cast<int>(own.is_held.size())}));
  for (int tried = 0; tried < count; ++tried) {
    const int token = own.next++ % count;
    own.next %= count;
    if (std::exchange(own.is_held[token], 1) != 0) continue;
    if (is_in_launch()) {
      note_arbitrary_choice();
      synchronisation.read(reinterpret_cast<Address>(&own.is_held[token]), acquire);
    }
    return token;
  }
  if (is_in_launch()) {
    add_finding_here(Rule::tokens_exhausted, site_at(ATOMICHECK_CALLER, 0), AccessKind::read);
  }
  return 0;
}

void release_token(const void* owner, int token) {
  const Pause pause;
  const std::lock_guard lock(checker_mutex);
  std::vector<char>& is_held = tokens[owner].is_held;
  if (token < 0 || token >= std::ssize(is_held)) return;
  is_held[token] = 0;
  if (!is_in_launch()) return;
  finish_last_store();
  synchronisation.write(reinterpret_cast<Address>(&is_held[token]), release);
}

void free_all_tokens() {
  tokens.clear();
  thread_numbers.clear();
  holds_thread_numbers = false;
}

int thread_number(int threads) {
  const Pause pause;
  note_arbitrary_choice();
  if (std::ssize(thread_objects) < threads) thread_objects.resize(threads);
  const auto [held, is_new] = thread_numbers.try_emplace(actors.position().thread, 0);
  if (is_new) {
    held->second = next_thread_number = (next_thread_number + 1) % threads;
    synchronisation.read(reinterpret_cast<Address>(&thread_objects[held->second]), acquire);
  }
  holds_thread_numbers = true;
  return held->second;
}

void release_thread_numbers() {
  if (actors.shape().size > 0) actors.begin_phase();  // so that it covers all threads
  for (const auto& [thread, number] : thread_numbers)
    synchronisation.write(reinterpret_cast<Address>(&thread_objects[number]), release);
  thread_numbers.clear();
  holds_thread_numbers = false;
}

}  // namespace atomicheck::race
