// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Streaming add in every pair of execution space and memory, and the memory's own bandwidth.

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/backend/runs_on_cpu.hpp"
#include "atomicheck/bench/stream_kernel.hpp"
#include "atomicheck/results/names.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::bench {
namespace {

template <class Execution>
std::uint64_t default_bytes() {
  return (runs_on_cpu<Execution>() ? 32 : 1024) * mebibyte;
}

template <class Execution, class T>
void require_block_size(int block_size) {
  if constexpr (!runs_on_host<Execution>) {
    const int most = Kokkos::TeamPolicy<Execution>(1, 1).team_size_max(StreamingAdd<T>{},
                                                                       Kokkos::ParallelForTag());
    if (block_size > most) {
      throw InputError("--block-size: " + space_name<Execution>() + " can launch from 1 to " +
                       std::to_string(most));
    }
  }
}

template <class Execution, class MemorySpace, class T>
void add_stream(Rows& rows, const StreamOptions& options, const char* type, const char* memory) {
  const bool is_own = std::is_same_v<MemorySpace, typename Execution::memory_space>;
  const std::uint64_t bytes =
      options.buffer_bytes.value_or(is_own ? default_bytes<Execution>() : 16 * mebibyte);
  const std::string space = space_name<Execution>();
  Row row{RowName("stream").with("space", space).with("memory", memory).with("type", type),
          bandwidth_row(space),
          true,
          static_cast<std::int64_t>(bytes / sizeof(T)),
          !options.buffer_bytes,
          sizeof(T)};
  row.require = [=] {
    require_block_size<Execution, T>(options.block_size);
    const std::uint64_t free = free_bytes<MemorySpace>();
    if (bytes < sizeof(T) || bytes > free) {
      throw InputError("--buffer-size: " + std::string(type) + " in " + memory +
                       " memory can have from " + std::to_string(sizeof(T)) + " bytes to the " +
                       std::to_string(free / mebibyte) + " MiB that are free");
    }
  };
  row.prepare = [block_size = options.block_size](std::int64_t items) {
    const auto buffer = allocate_in<MemorySpace>(items * sizeof(T));
    Work work = streaming_add<Execution>(reinterpret_cast<T*>(buffer.get()), items, block_size);
    work.reset = [buffer, reset = work.reset] { reset(); };
    return work;
  };
  rows.push_back(std::move(row));
}

template <class T>
void add_datatype(Rows& rows, const StreamOptions& options, const char* type,
                  std::string& supported) {
  if (std::is_same_v<T, float> && std::string_view(type) != "float32") return;
  supported.append(supported.empty() ? "" : ", ").append(type);
  if (!options.datatype.empty() && id_name(options.datatype) != id_name(type)) return;
  for_each_space([&](auto space) {
    using Execution = typename decltype(space)::type;
    add_stream<Execution, typename Execution::memory_space, T>(
        rows, options, type, runs_on_host<Execution> ? "host" : "device");
    if constexpr (DeviceBackend::is_gpu) {
      add_stream<Execution, DeviceBackend::ManagedSpace, T>(rows, options, type, "managed");
      add_stream<Execution, DeviceBackend::PinnedSpace, T>(rows, options, type, "pinned");
    }
  });
}

struct CopyWide {
  struct alignas(16) Wide {
    std::int32_t word[4];
  };
  Wide* to;
  const Wide* from;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to[i] = from[i]; }
};

// Counts the bytes read and the bytes written.
template <class Execution>
void add_bandwidth(Rows& rows) {
  const auto count = static_cast<std::int64_t>(default_bytes<Execution>() / sizeof(int));
  Row row{RowName(bandwidth_row(space_name<Execution>())), {}, true, count, false, 2 * sizeof(int)};
  row.prepare = [](std::int64_t items) {
    const auto from = allocate<int, Execution>(items);
    const auto to = allocate<int, Execution>(items);
    const Work source = streaming_add<Execution>(from.data(), items, 256);
    const Work copy = streaming_add<Execution>(to.data(), items, 256);
    source.reset();
    source.launch();
    return Work{copy.reset,
                [from, to, items] {
                  Kokkos::parallel_for("copy", Range<Execution>(0, items / 4),
                                       CopyWide{reinterpret_cast<CopyWide::Wide*>(to.data()),
                                                reinterpret_cast<CopyWide::Wide*>(from.data())});
                  Kokkos::fence();
                },
                copy.is_right};
  };
  rows.push_back(std::move(row));
}

}  // namespace

void add_streams(Rows& rows, const StreamOptions& options) {
  const std::size_t before = rows.size();
  std::string supported;
  add_datatype<std::int32_t>(rows, options, "int32", supported);
  add_datatype<std::int64_t>(rows, options, "int64", supported);
  add_datatype<Half>(rows, options, "float16", supported);
  add_datatype<BHalf>(rows, options, "bfloat16", supported);
  add_datatype<float>(rows, options, "float32", supported);
  add_datatype<double>(rows, options, "float64", supported);
  if (rows.size() == before) {
    throw InputError("--datatype: this build has no '" + options.datatype + "', only " + supported);
  }
}

void add_limits(Rows& rows) {
  for_each_space([&](auto space) { add_bandwidth<typename decltype(space)::type>(rows); });
}

}  // namespace atomicheck::detail::bench
