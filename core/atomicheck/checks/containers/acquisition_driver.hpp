// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>

#include <optional>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/checks/containers/acquisition.hpp"
#include "atomicheck/checks/containers/kokkos_site.hpp"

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

// Runs a race, or with `call` one call of a sequence. A resource has race(acquisition, clock) and
// call(call).
template <class Resource>
struct AcquisitionKernel {
  Resource resource;
  AcquisitionRace race;
  AcquisitionCall* call;

  KOKKOS_FUNCTION void operator()(int item) const {
    if (call != nullptr) {
      resource.call(*call);
    } else if (race.acquisitions[item].length != 0) {
      resource.race(race.acquisitions[item], race.clock);
    }
  }
};

template <class Execution, class Resource>
void launch_acquisitions(const Resource& resource, const AcquisitionRace& race,
                         AcquisitionCall* call) {
  launch_iterations<Execution>(race.iterations, race.calls,
                               AcquisitionKernel<Resource>{resource, race, call});
}

template <class Execution, Kokkos::Experimental::UniqueTokenScope Scope>
struct TokenResource {
  Kokkos::Experimental::UniqueToken<Execution, Scope> tokens;

  KOKKOS_FUNCTION void call(AcquisitionCall& call) const {
    if (call.takes) {
      call.acquisition.start = tokens.acquire();
    } else {
      tokens.release(static_cast<int>(call.acquisition.start));
    }
  }

  KOKKOS_FUNCTION void race(Acquisition& acquisition, std::uint32_t* clock) const {
    const Kokkos::Experimental::AcquireUniqueToken<Execution, Scope> token(tokens);
    hold(acquisition, token.value(), clock);
  }
};

template <class Execution>
struct TeamTokenKernel {
  using Policy = Kokkos::TeamPolicy<Execution>;
  using Token = Kokkos::Experimental::AcquireTeamUniqueToken<Policy>;

  Kokkos::Experimental::UniqueToken<Execution> tokens;
  AcquisitionRace race;

  // The last member reports, since the first is the one that acquires.
  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    Acquisition& acquisition = race.acquisitions[team.league_rank()];
    if (acquisition.length == 0) return;
    const Token token(tokens, team);
    if (team.team_rank() == team.team_size() - 1) hold(acquisition, token.value(), race.clock);
  }
};

template <class Execution, TokenKind Kind>
class KokkosTokens final : public TokenDriver {
  using Scope = Kokkos::Experimental::UniqueTokenScope;
  using Resource =
      TokenResource<Execution, Kind == TokenKind::global ? Scope::Global : Scope::Instance>;
  using Tokens = decltype(Resource::tokens);

 public:
  int create([[maybe_unused]] int max_size) override {
    if constexpr (Kind >= TokenKind::bounded) {
      if (max_size != 0) return resource_.emplace(Resource{Tokens(max_size)}).tokens.size();
    }
    return resource_.emplace(Resource{Tokens()}).tokens.size();
  }

  void launch(const AcquisitionRace& race, [[maybe_unused]] AcquisitionCall* call) override {
    if constexpr (Kind == TokenKind::team) {
      using Kernel = TeamTokenKernel<Execution>;
      typename Kernel::Policy policy(race.iterations, Kokkos::AUTO);
      policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::Token::shmem_size()));
      wake_threads(space_of<Execution>());
      Kokkos::parallel_for("atomicheck", policy, Kernel{resource_->tokens, race});
      Kokkos::fence();
    } else {
      launch_acquisitions<Execution>(*resource_, race, call);
    }
  }

 private:
  std::optional<Resource> resource_;
};

template <class Execution>
struct BlockResource {
  Kokkos::MemoryPool<Execution> pool;

  KOKKOS_FUNCTION void call(AcquisitionCall& call) const {
    if (call.takes) {
      call.acquisition.start =
          reinterpret_cast<std::uintptr_t>(pool.allocate(call.acquisition.length));
    } else {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      pool.deallocate(reinterpret_cast<void*>(static_cast<std::uintptr_t>(call.acquisition.start)),
                      call.acquisition.length);
    }
  }

  KOKKOS_FUNCTION void race(Acquisition& acquisition, std::uint32_t* clock) const {
    void* block = pool.allocate(acquisition.length);
    if (block == nullptr) {
      acquisition.length = 0;
      return;
    }
    hold(acquisition, reinterpret_cast<std::uintptr_t>(block), clock);
    pool.deallocate(block, acquisition.length);
  }
};

template <class Execution>
class KokkosMemoryPool final : public MemoryPoolDriver {
  using Pool = Kokkos::MemoryPool<Execution>;

 public:
  void create(const PoolSizes& sizes) override {
    resource_.pool = Pool(typename Execution::memory_space(), sizes.total, sizes.min_block,
                          sizes.max_block, sizes.superblock);
  }
  void launch(const AcquisitionRace& race, AcquisitionCall* call) override {
    launch_acquisitions<Execution>(resource_, race, call);
  }
  std::size_t block_size(std::size_t bytes) override {
    return resource_.pool.allocate_block_size(bytes);
  }

  PoolUsage usage() override {
    typename Pool::usage_statistics statistics{};
    resource_.pool.get_usage_statistics(statistics);
    return {resource_.pool.capacity(), statistics.consumed_blocks, statistics.consumed_bytes};
  }

 private:
  BlockResource<Execution> resource_;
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
  void create(std::uint64_t seed, int states) override {
    if constexpr (std::is_constructible_v<Pool, std::uint64_t, int>) {
      pool_ = Pool(seed, states);
    } else {
      pool_.init(seed, states);
    }
  }

  void draw(int state, std::uint64_t* numbers, int count) override {
    launch_iterations<Execution>(1, 1, RandomKernel<Pool>{pool_, one_call, numbers, count, state});
  }

  void launch(const AcquisitionRace& race, AcquisitionCall* /*call*/) override {
    launch_iterations<Execution>(race.iterations, race.calls, RandomKernel<Pool>{pool_, race});
  }

 private:
  Pool pool_;
};

template <class Execution, TokenKind Kind>
void add_tokens(Catalog& catalog, const Site& site) {
  add_token_checks(catalog, site, Kind, make_driver<TokenDriver, KokkosTokens<Execution, Kind>>);
}

template <class Execution>
void add_memory_pool(Catalog& catalog, const Site& site) {
  add_memory_pool_checks(catalog, site, make_driver<MemoryPoolDriver, KokkosMemoryPool<Execution>>);
}

template <class Execution, template <class> class Pool>
void add_random_pool(Catalog& catalog, const Site& site, const char* generator) {
  add_random_pool_checks(
      catalog, site, generator,
      make_driver<RandomPoolDriver, KokkosRandomPool<Execution, Pool<Execution>>>);
}

}  // namespace atomicheck::detail::containers
