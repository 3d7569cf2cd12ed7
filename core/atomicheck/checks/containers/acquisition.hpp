// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// UniqueToken, MemoryPool and the random pools each lend a thread something that no other may have
// meanwhile. A race reads a shared clock after taking and before giving back, so two acquisitions
// whose times overlap were held at once.

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

struct Acquisition {
  // A token, an address, or the first number that a generator drew.
  std::uint64_t start = 0;
  // Bytes of a block, and 1 for the rest. With 0 a call takes no part, or got nothing.
  std::uint32_t length = 1;
  std::uint32_t taken = 0;
  std::uint32_t returned = 0;

  bool overlaps(const Acquisition& other) const {
    return start < other.start + other.length && other.start < start + length;
  }
};

// Each of `iterations` takes and gives back `calls` acquisitions, one after another.
struct AcquisitionRace {
  Acquisition* acquisitions;
  std::uint32_t* clock;
  int iterations;
  int calls;
};

inline constexpr AcquisitionRace one_call{nullptr, nullptr, 1, 1};

// One call of a sequence.
struct AcquisitionCall {
  // The last takes it and gives it back, through an object that does so in its destructor.
  enum class Kind : std::uint8_t { take, give_back, in_scope };

  Kind kind;
  Acquisition acquisition;
};

// Two acquisitions that overlap, and were held at once.
std::optional<std::pair<Acquisition, Acquisition>> held_at_once(
    std::vector<Acquisition> acquisitions);

class AcquisitionDriver {
 public:
  virtual ~AcquisitionDriver() = default;
  // Runs the race, or with `call` one call of a sequence, which only tokens have.
  virtual void launch(const AcquisitionRace& race, AcquisitionCall* call) = 0;
};

class Acquirer {
 public:
  // A device's thread looks first at the token or state of its number modulo this.
  static constexpr int device_pool_size = 4096;

  Acquirer(const Site& site, AcquisitionDriver& driver)
      : site_(site), driver_(driver), acquisitions_(site), clock_(site), calls_(site) {}

  // No more calls than `device_pool_size` take part on a device, yet four at a time want the same
  // one.
  std::vector<Acquisition> contenders() const;

  // Returns the acquisitions that were made. A `most_holders` of 0 sets no limit.
  std::vector<Acquisition> race(const std::vector<Acquisition>& wanted, int most_holders = 0);

  Acquisition call(AcquisitionCall::Kind kind, const Acquisition& acquisition);

 private:
  const Site& site_;
  AcquisitionDriver& driver_;
  Buffer<Acquisition> acquisitions_;
  Buffer<std::uint32_t> clock_;
  Buffer<AcquisitionCall> calls_;
};

enum class TokenKind : std::uint8_t { global, instance, bounded, team };

class TokenDriver : public AcquisitionDriver {
 public:
  // Returns size(). A `max_size` of 0 asks for the default.
  virtual int create(int max_size, bool on_instance) = 0;
};

class RandomPoolDriver : public AcquisitionDriver {
 public:
  // With 0 `states`, Kokkos chooses their number.
  virtual void create(std::uint64_t seed, int states, bool on_instance) = 0;
  // These two do nothing with a pool that lacks the call, and say so.
  virtual bool create_with_offset(std::uint64_t seed, int offset, int states, bool on_instance) = 0;
  virtual std::optional<bool> equals(const RandomPoolDriver& other) = 0;
  // get_state(state), `count` calls of urand64(), and free_state().
  virtual void draw(int state, std::uint64_t* numbers, int count) = 0;
};

void add_token_checks(Catalog& catalog, const Site& site, TokenKind kind,
                      MakeDriver<TokenDriver> make);
void add_random_pool_checks(Catalog& catalog, const Site& site, const char* generator,
                            MakeDriver<RandomPoolDriver> make);

}  // namespace atomicheck::detail::containers
