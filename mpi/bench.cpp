// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// atomicheck-mpi-bench: streaming add from each rank of a host into the memory of each.

#include "atomicheck/bench/harness.hpp"
#include "atomicheck/bench/program.hpp"
#include "atomicheck/bench/stream_kernel.hpp"
#include "atomicheck/subject/desul_tags.hpp"
#include "mpi/windows.hpp"

namespace atomicheck::detail::mpi {
namespace {

using bench::Work;

enum class Part { reset, launch, verify };

template <class Execution, class T, Part part>
bool perform(const Command& command) {
  constexpr int block_size = 512;
  const Work work = bench::streaming_add<Execution, T, DesulScope<widest_device_scope>>(
      reinterpret_cast<T*>(window_of<Execution>(command.owner).start), command.count, block_size);
  if (part == Part::verify) return work.is_right();
  part == Part::reset ? work.reset() : work.launch();
  return true;
}

// The time includes one message each way, which takes about a microsecond.
template <class Execution, class T>
void add_table(bench::Rows& rows, const char* type) {
  const int ranks = place().local_count;
  const RowName table =
      RowName("between_ranks").with("space", space_name<Execution>()).with("type", type);
  for (int pair = 0; pair < ranks * ranks; ++pair) {
    const int source = pair / ranks;
    const int destination = pair % ranks;
    const RowName name = table.with("source", std::to_string(source));
    bench::Row row{name.with("destination", std::to_string(destination)),
                   name.with("destination", std::to_string(source)).text(),
                   true,
                   window_size<Execution> / sizeof(T),
                   true,
                   sizeof(T)};
    row.prepare = [=](std::int64_t items) {
      const auto on = [=](int rank, int action) {
        return [=] { return call(rank, {action, destination, nullptr, {}, items}); };
      };
      return Work{on(destination, number_of<perform<Execution, T, Part::reset>>),
                  on(source, number_of<perform<Execution, T, Part::launch>>),
                  on(destination, number_of<perform<Execution, T, Part::verify>>)};
    };
    rows.push_back(std::move(row));
  }
}

int run(const bench::BenchOptions& options, Environment& environment) {
  return drive_with_windows(Purpose::benchmark, options.kokkos_flags, environment, [&] {
    bench::start_google_benchmark(options);
    bench::Rows rows;
    for_each_shared_space([&](auto space) {
      add_table<typename decltype(space)::type, std::int32_t>(rows, "int32");
      add_table<typename decltype(space)::type, float>(rows, "float32");
    });
    return bench::measure(bench::select_rows(std::move(rows), options), options, environment);
  });
}

}  // namespace
}  // namespace atomicheck::detail::mpi

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return mpi::with_mpi(argc, argv, [&] {
    return bench::run_bench_program(
        argc, argv, {"atomicheck-mpi-bench", kokkos_runtime, mpi::run, mpi::place, false});
  });
}
