// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>

#include <chrono>
#include <concepts>
#include <optional>
#include <thread>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/checks/containers/acquisition.hpp"
#include "atomicheck/checks/containers/kokkos_site.hpp"
#include "atomicheck/checks/containers/token_search.hpp"

namespace atomicheck::detail::containers {

// The fence keeps the second reading ahead of whatever gives the acquisition back.
KOKKOS_INLINE_FUNCTION void hold(Acquisition& acquisition, std::uint64_t start,
                                 std::uint32_t* clock) {
  acquisition.start = start;
  acquisition.taken = trusted::fetch_add(clock, 1);
  trusted::spin(16);
  acquisition.returned = trusted::fetch_add(clock, 1);
  Kokkos::memory_fence();
}

// Runs a race, or with `call` one call of a sequence.
template <class Execution, Kokkos::Experimental::UniqueTokenScope Scope>
struct TokenKernel {
  Kokkos::Experimental::UniqueToken<Execution, Scope> tokens;
  AcquisitionRace race;
  AcquisitionCall* call;

  KOKKOS_FUNCTION void operator()(int item) const {
    using Kind = AcquisitionCall::Kind;
    using Scoped = Kokkos::Experimental::AcquireUniqueToken<Execution, Scope>;
    if (call == nullptr) {
      if (race.acquisitions[item].length == 0) return;
      const Scoped token(tokens);
      hold(race.acquisitions[item], token.value(), race.clock);
    } else if (call->kind == Kind::give_back) {
      tokens.release(static_cast<int>(call->acquisition.start));
    } else {
      call->acquisition.start =
          call->kind == Kind::take ? tokens.acquire() : Scoped(tokens).value();
    }
  }
};

template <class Execution>
struct TeamTokenKernel {
  using Policy = Kokkos::TeamPolicy<Execution>;
  using Token = Kokkos::Experimental::AcquireTeamUniqueToken<Policy>;

  Kokkos::Experimental::UniqueToken<Execution> tokens;
  AcquisitionRace race;
  AcquisitionCall* call;

  // The last member reports, since the first is the one that acquires.
  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    Acquisition& acquisition =
        call != nullptr ? call->acquisition : race.acquisitions[team.league_rank()];
    if (acquisition.length == 0) return;
    if (call != nullptr) delay_first_member(team);
    const Token token(tokens, team);
    if (team.team_rank() == team.team_size() - 1) {
      acquisition.start = token.value();
      if (call == nullptr) hold(acquisition, token.value(), race.clock);
    }
  }

  // A member that does not wait for the first finds no token where the team shares it.
  KOKKOS_FUNCTION static void delay_first_member(const typename Policy::member_type& team) {
    const auto unused_scratch = team.team_scratch(0);
    const typename Token::scratch_view shared(unused_scratch);
    if (team.team_rank() == 0) shared() = -1;
    team.team_barrier();
    if (team.team_rank() != 0) return;
    // On a busy host, the others may need this thread's core.
    KOKKOS_IF_ON_HOST((std::this_thread::sleep_for(std::chrono::microseconds(100));))
    KOKKOS_IF_ON_DEVICE((trusted::spin(1000);))
  }
};

template <class Execution, TokenKind Kind>
class KokkosTokens final : public TokenDriver {
  using Scope = Kokkos::Experimental::UniqueTokenScope;
  using RangeKernel =
      TokenKernel<Execution, Kind == TokenKind::global ? Scope::Global : Scope::Instance>;
  using Tokens = decltype(RangeKernel::tokens);

 public:
  int create([[maybe_unused]] int max_size, bool on_instance) override {
    if constexpr (Kind >= TokenKind::bounded) {
      if (max_size != 0)
        return tokens_.emplace(on_instance ? Tokens(max_size, Execution()) : Tokens(max_size))
            .size();
    }
    return tokens_.emplace(on_instance ? Tokens(Execution()) : Tokens()).size();
  }

  void launch(const AcquisitionRace& race, AcquisitionCall* call) override {
    if constexpr (Kind == TokenKind::team) {
      using Kernel = TeamTokenKernel<Execution>;
      using Policy = typename Kernel::Policy;
      // A host's automatic team has one member.
      const bool has_two =
          runs_on_host<Execution> && call != nullptr && Execution().concurrency() > 1;
      Policy policy = has_two ? Policy(1, 2) : Policy(race.iterations, Kokkos::AUTO);
      policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::Token::shmem_size()));
      wake_threads(space_of<Execution>());
      Kokkos::parallel_for("atomicheck", policy, Kernel{*tokens_, race, call});
      Kokkos::fence();
    } else {
      launch_iterations<Execution>(race.iterations, race.calls, RangeKernel{*tokens_, race, call});
    }
  }

 private:
  std::optional<Tokens> tokens_;
};

// Runs a race, or with `numbers` draws from one state.
template <class Pool>
struct RandomKernel {
  Pool pool;
  AcquisitionRace race;
  std::uint64_t* numbers = nullptr;
  int count = 0;
  int state = 0;

  KOKKOS_FUNCTION void operator()(int item) const {
    if (numbers != nullptr) {
      auto generator = pool.get_state(state);
      for (int i = 0; i < count; ++i) numbers[i] = generator.urand64();
      pool.free_state(generator);
    } else if (race.acquisitions[item].length != 0) {
      auto generator = pool.get_state();
      hold(race.acquisitions[item], generator.urand64(), race.clock);
      pool.free_state(generator);
    }
  }
};

template <class Execution, class Pool>
class KokkosRandomPool final : public RandomPoolDriver {
 public:
  // Older pools have neither an instance nor a number of states in their constructors.
  void create(std::uint64_t seed, int states, [[maybe_unused]] bool on_instance) override {
    if constexpr (std::is_constructible_v<Pool, Execution, std::uint64_t>) {
      if (on_instance) {
        pool_ = states == 0 ? Pool(Execution(), seed) : Pool(Execution(), seed, states);
        return;
      }
    }
    if (states == 0) {
      pool_ = Pool(seed);
    } else if constexpr (std::is_constructible_v<Pool, std::uint64_t, int>) {
      pool_ = Pool(seed, states);
    } else {
      pool_.init(seed, states);
    }
  }

  bool create_with_offset([[maybe_unused]] std::uint64_t seed, [[maybe_unused]] int offset,
                          [[maybe_unused]] int states, [[maybe_unused]] bool on_instance) override {
    if constexpr (has_offsets)
      pool_ = on_instance ? Pool(Execution(), seed, offset, states) : Pool(seed, offset, states);
    return has_offsets;
  }

  std::optional<bool> equals([[maybe_unused]] const RandomPoolDriver& other) override {
    std::optional<bool> is_equal;
    if constexpr (std::equality_comparable<Pool>)
      is_equal = pool_ == static_cast<const KokkosRandomPool&>(other).pool_;
    return is_equal;
  }

  void draw(int state, std::uint64_t* numbers, int count) override {
    launch_iterations<Execution>(1, 1, RandomKernel<Pool>{pool_, one_call, numbers, count, state});
  }

  void launch(const AcquisitionRace& race, AcquisitionCall* /*call*/) override {
    launch_iterations<Execution>(race.iterations, race.calls, RandomKernel<Pool>{pool_, race});
  }

 private:
  static constexpr bool has_offsets =
      std::is_constructible_v<Pool, Execution, std::uint64_t, int, int>;

  Pool pool_;
};

template <class Execution, TokenKind Kind>
void add_tokens(Catalog& catalog, const Site& site) {
  add_token_checks(catalog, site, Kind, make_driver<TokenDriver, KokkosTokens<Execution, Kind>>);
}

inline void add_token_search(Catalog& catalog, const Site& site) {
  using Bits = Kokkos::Impl::concurrent_bitset;
  using Word = std::uint32_t;
  add_token_search_checks(
      catalog, site,
      {[](bool is_logarithm, Word bound) {
         return is_logarithm ? Bits::buffer_bound_lg2(bound) : Bits::buffer_bound(bound);
       },
       [](bool is_logarithm, Word* words, Word bound, Word hint, Word header) {
         const auto result = is_logarithm ? Bits::acquire_bounded_lg2(words, bound, hint, header)
                                          : Bits::acquire_bounded(words, bound, hint, header);
         return std::pair(result.first, result.second);
       },
       [](Word* words, Word bit, Word header) { return Bits::release(words, bit, header); },
       Bits::state_shift});
}

template <class Execution, template <class> class Pool>
void add_random_pool(Catalog& catalog, const Site& site, const char* generator) {
  add_random_pool_checks(
      catalog, site, generator,
      make_driver<RandomPoolDriver, KokkosRandomPool<Execution, Pool<Execution>>>);
}

}  // namespace atomicheck::detail::containers
