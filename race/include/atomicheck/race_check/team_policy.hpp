// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A team policy that keeps what the application asked for. Those of the host backends forget the
// vector length, and refuse more threads than there are cores.

#include <Kokkos_ExecPolicy.hpp>
#include <stdexcept>
#include <string>

#include "team_member.hpp"

namespace atomicheck::race {

// A team size that was asked of Kokkos for this functor stands for any size.
template <class Functor>
inline bool was_given_a_team_size = false;

template <class Space, class... Properties>
class CheckedTeamPolicy : public Kokkos::Impl::PolicyTraits<Properties...> {
  using Internal = Kokkos::Impl::TeamPolicyInternal<Space, Properties...>;
  static constexpr int automatic = -1;

  // A number, or Kokkos::AUTO.
  struct Size {
    int value;
    Size(int number) : value(number) {}
    Size(const Kokkos::AUTO_t&) : value(automatic) {}
  };

 public:
  using traits = Kokkos::Impl::PolicyTraits<Properties...>;
  using execution_policy = Internal;
  using execution_space = Space;
  using member_type = TeamMember<Space>;

  // A template, since an int converts to some spaces.
  template <class Own, std::enable_if_t<std::is_same_v<Own, Space>, int> = 0>
  CheckedTeamPolicy(const Own& instance, int teams, Size threads, Size lanes = 1)
      : space_(instance), league_size_(teams), team_size_(threads.value), lanes_(lanes.value) {
    if (team_size_ > largest_team) {
      throw std::runtime_error("Kokkos::TeamPolicy: no backend has teams of " +
                               std::to_string(team_size_) + " threads");
    }
  }
  CheckedTeamPolicy(int teams, Size threads, Size lanes = 1)
      : CheckedTeamPolicy(Space(), teams, threads, lanes) {}

  template <class... Others>
  CheckedTeamPolicy(const CheckedTeamPolicy<Space, Others...>& other)
      : space_(other.space_),
        league_size_(other.league_size_),
        team_size_(other.team_size_),
        lanes_(other.lanes_),
        chunk_size_(other.chunk_size_),
        team_scratch_{other.team_scratch_[0], other.team_scratch_[1]},
        thread_scratch_{other.thread_scratch_[0], other.thread_scratch_[1]} {}

  // The same on another instance.
  template <class Tag, std::enable_if_t<std::is_empty_v<Tag>, int> = 0>
  CheckedTeamPolicy(Tag, const CheckedTeamPolicy& other, Space instance)
      : CheckedTeamPolicy(other) {
    space_ = instance;
  }

  template <class Functor, class... Rest>
  int team_size_max(const Functor&, const Rest&...) const {
    was_given_a_team_size<Functor> = true;
    return automatic_team_size();
  }
  template <class Functor, class... Rest>
  int team_size_recommended(const Functor& functor, const Rest&...) const {
    return team_size_max(functor);
  }
  // As on the host backends.
  static int vector_length_max() { return 1024; }
  static int scratch_size_max(int level) { return level == 0 ? 32 << 10 : 20 << 20; }

  const Space& space() const { return space_; }
  int league_size() const { return league_size_; }
  int team_size() const { return impl_auto_team_size() ? automatic_team_size() : team_size_; }
  int chunk_size() const { return chunk_size_; }
  int impl_vector_length() const { return impl_auto_vector_length() ? 1 : lanes_; }
  bool impl_auto_team_size() const { return team_size_ == automatic; }
  bool impl_auto_vector_length() const { return lanes_ == automatic; }
  void impl_set_team_size(std::size_t size) { team_size_ = static_cast<int>(size); }
  void impl_set_vector_length(std::size_t length) { lanes_ = static_cast<int>(length); }

  std::size_t team_scratch_size(int level) const { return team_scratch_[level]; }
  std::size_t thread_scratch_size(int level) const { return thread_scratch_[level]; }
  std::size_t scratch_size(int level, int threads = automatic) const {
    return team_scratch_[level] + (threads < 0 ? team_size() : threads) * thread_scratch_[level];
  }

  Internal& set_chunk_size(int size) {
    chunk_size_ = size;
    return static_cast<Internal&>(*this);
  }
  template <class... Requests>
  Internal& set_scratch_size(int level, const Requests&... requests) {
    (request(level, requests), ...);
    return static_cast<Internal&>(*this);
  }

 private:
  template <class, class...>
  friend class CheckedTeamPolicy;

  void request(int level, const Kokkos::Impl::PerTeamValue& bytes) {
    team_scratch_[level] = bytes.value;
  }
  void request(int level, const Kokkos::Impl::PerThreadValue& bytes) {
    thread_scratch_[level] = bytes.value;
  }

  Space space_;
  int league_size_;
  int team_size_;
  int lanes_;
  int chunk_size_ = 1;
  std::size_t team_scratch_[2] = {};
  std::size_t thread_scratch_[2] = {};
};

}  // namespace atomicheck::race
