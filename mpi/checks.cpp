// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// atomicheck-mpi: two ranks race on a cell that one of them owns.

#include <deque>
#include <stdexcept>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/kernel/make_target.hpp"
#include "atomicheck/engine/kernel/two_sided_launchers.hpp"
#include "atomicheck/model/type_list.hpp"
#include "atomicheck/runner/run_program.hpp"
#include "atomicheck/subject/desul_ordered.hpp"
#include "mpi/windows.hpp"

namespace atomicheck::detail::mpi {
namespace {

struct AtNode : DesulAt<Order::relaxed, widest_device_scope> {
  int owner = 0;  // of the cell
  Memory memory = Memory::own;
};

// An execution space with its tables and its cells in the two halves of another rank's window.
template <class Execution>
class PairSpace final : public Space {
 public:
  PairSpace(int owner, Memory memory)
      : Space(space_name<Execution>(),
              runs_on_host<Execution> ? Agents::host_threads : Agents::device_threads),
        owner_(owner),
        memory_(memory) {}

  int concurrency() const override { return is_device() ? most_threads_on_two_sides : 2; }
  std::string lacks(Memory memory) const override {
    return window().why_closed.empty() ? own_.lacks(memory) : window().why_closed;
  }
  std::string architecture() const override { return own_.architecture(); }
  Link link_to(Memory /*memory*/) const override { return window().link; }

  std::byte* tables(Memory /*memory*/, std::size_t size) override { return half(0, size); }
  std::byte* cells(Memory /*memory*/, std::size_t size) override { return half(1, size); }
  void upload(std::byte* to, std::span<const std::byte> from) override { own_.upload(to, from); }
  void download(std::span<std::byte> to, const std::byte* from) override {
    own_.download(to, from);
  }
  void copy(std::byte* to, const std::byte* from, std::size_t size) override {
    own_.copy(to, from, size);
  }
  Tally judge(const OracleArguments& oracle) override { return own_.judge(oracle); }

 private:
  const Window& window() const { return window_of<Execution>(owner_, memory_); }

  std::byte* half(int which, std::size_t size) const {
    if (size > window_size<Execution> / 2)
      throw std::length_error("a race does not fit its window");
    return window().start + which * window_size<Execution> / 2;
  }

  Space& own_ = space_of<Execution>();
  int owner_;
  Memory memory_;
};

template <class Execution, class T>
void perform_side(int side, LaunchArguments arguments) {
  // Ranks on one GPU take turns of some milliseconds, and meet only if a side lasts for several.
  // Ranks on two meet most at full speed. So every other launch is slow.
  arguments.pause.device_loads = !runs_on_host<Execution> && arguments.nonce % 2 == 1 ? 4000 : 0;
  launch_side<AtNode, T>(Execution(), side, arguments);
  Kokkos::fence();
}

template <class Execution, class T>
bool perform_as_owner(const Command& command) {
  LaunchArguments script = command.arguments;
  const auto move = [&]<class Item>(Item*& address) {
    if (address == nullptr) return;
    const auto offset = reinterpret_cast<const std::byte*>(address) - command.senders_base;
    address =
        reinterpret_cast<Item*>(window_of<Execution>(command.owner, command.memory).start + offset);
  };
  move(script.steps);
  move(script.operands);
  move(script.expected);
  move(script.returned);
  move(script.cells);
  move(script.barriers);
  move(script.tallies);
  move(script.balanced_bits);
  perform_side<Execution, T>(1, script);
  return true;
}

template <class Execution, class T>
Tally race_against_owner(const LaunchArguments& arguments) {
  const auto subject = arguments.subject.as<AtNode>();
  const int owner = subject.owner;
  Kokkos::fence();
  ask(owner, {number_of<perform_as_owner<Execution, T>>, owner,
              window_of<Execution>(owner, subject.memory).start, arguments, 0, subject.memory});
  perform_side<Execution, T>(0, arguments);
  await(owner);
  return {};
}

template <class Execution, class T>
void add_type(Catalog& catalog, const char* name, const std::string& advice = {}) {
  static std::deque<PairSpace<Execution>> spaces;
  Target target = describe_target<Execution, AtNode, T>(name);
  target.launcher = {Launcher::Kind::two_kernels, race_against_owner<Execution, T>};
  if (place().local_count == 1) target.skip_reason = "it needs two ranks on one host";
  for (int owner = 1; owner < std::max(place().local_count, 2); ++owner) {
    for (const Memory memory : kinds_of_window<Execution>()) {
      target.space = &spaces.emplace_back(owner, memory);
      target.conditions.memory = memory;
      target.subject.parameters = SubjectParameters::of(AtNode{{}, owner, memory});
      add_two_sided_checks(catalog, target, "between_ranks/" + std::to_string(owner), advice);
    }
  }
}

// Kernels for the host are compiled for the device too, and SYCL has locks only at device scope.
template <class T>
void add_lock_based_type(Catalog& catalog, const char* name) {
  if constexpr (DeviceBackend::has_node_scope) {
    add_type<HostExecution, T>(
        catalog, name,
        "Each process has a lock table of its own: share only lock-free types between ranks.");
  }
}

Catalog make_catalog() {
  Catalog catalog;
  for_each_shared_space([&](auto space) {
    using Execution = typename decltype(space)::type;
    for_each_type<use::two_sided>(
        [&]<class Row>(Row row) { add_type<Execution, typename Row::Type>(catalog, row.name); });
  });
  add_lock_based_type<Record<double, 4>>(catalog, "double4");
  return catalog;
}

int run(const Options& given, const Catalog& catalog) {
  Options options = given;
  options.in_process = true;  // a worker would be no rank
  Environment unused;
  return drive_with_windows(Purpose::checks, options.kokkos_flags, unused,
                            [&] { return run_in_order(options, catalog); });
}

}  // namespace
}  // namespace atomicheck::detail::mpi

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  const Program program{Suite::mpi, mpi::make_catalog, kokkos_runtime, mpi::run, mpi::place};
  return mpi::with_mpi(argc, argv, [&] { return run_program(argc, argv, program); });
}
