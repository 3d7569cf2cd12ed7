// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include <functional>
#include <limits>

#include "atomicheck/model/random.hpp"
#include "unit_test/self/reduce_by_key/views.hpp"

namespace atomicheck::testing {
namespace {

// A device that has aborted is lost with its process, so only a host's cells can be looked at.
void expect_report(const std::function<void()>& call, std::size_t item, const std::string& key,
                   std::size_t cells) {
  const auto message =
      ::testing::HasSubstr("atomicheck::reduce_by_key: keys(" + std::to_string(item) + ") is " +
                           key + ", but there are " + std::to_string(cells) + " cells");
  if (on_host) {
    EXPECT_THAT(call, ::testing::ThrowsMessage<std::out_of_range>(message));
    return;
  }
#ifdef KOKKOS_ENABLE_SYCL  // where Kokkos::abort only prints
  ::testing::internal::CaptureStdout();
  call();
  Kokkos::fence();
  EXPECT_THAT(::testing::internal::GetCapturedStdout(), message);
#else
  EXPECT_DEATH((call(), Kokkos::fence()), message);
#endif
}

template <class Key>
void expect_report_of(Key key, const std::string& text, std::size_t cell_count = 100) {
  const auto call = [&] {
    reduce_by_key(Execution(), to_view(std::vector<Key>{0, 99, key, 1, key}), ones,
                  Kokkos::View<int*, Execution>("cells", cell_count));
  };
  expect_report(call, 2, text, cell_count);
}

TEST(KeyOutOfRange, IsNamedWhateverItsType) {
  expect_report_of<int>(100, "100");
  expect_report_of<int>(-1, "-1");
  expect_report_of<std::int8_t>(-128, "-128", 300);  // whose bits would name a cell
  expect_report_of<std::uint8_t>(255, "255", 255);
  expect_report_of<std::int64_t>((std::int64_t{1} << 32) + 5, "4294967301");
  expect_report_of(std::numeric_limits<std::int64_t>::min(), "-9223372036854775808");
  expect_report_of(std::numeric_limits<std::uint64_t>::max(), "18446744073709551615");
}

TEST(KeyOutOfRange, IsEveryKeyIfThereAreNoCells) {
  expect_report(
      [] {
        reduce_by_key(Execution(), to_view(std::vector{0, 0}), ones,
                      Kokkos::View<int*, Execution>("cells", 0));
      },
      0, "0", 0);
}

TEST(KeyOutOfRange, IsNoKeyOfATypeThatCannotReachAllCells) {
  const std::vector<std::uint8_t> keys{255, 255};
  EXPECT_EQ(reduced(Execution(), keys, std::vector{1, 2}, std::vector<int>(300))[255], 3);
}

// Every item has the value 1. The cells lie between two more, and a stretch of keys names one.
template <class T, class Values, class... Options>
void expect_skipped(int items, int cell_count, int run, int bad_key, const Values& values,
                    const Options&... options) {
  SCOPED_TRACE(std::to_string(cell_count) + " cells, runs of " + std::to_string(run));
  const int first_bad = items / 3 * 2 + 1;
  std::vector<int> keys(items);
  std::vector<T> wanted(cell_count + 2);
  for (int item = 0; item < items; ++item) {
    const bool is_bad = item >= first_bad && item < first_bad + run;
    keys[item] = is_bad ? bad_key : static_cast<int>(detail::scramble(item / run + 1) % cell_count);
    if (is_bad) continue;
    T& cell = wanted[keys[item] + 1];
    cell = (detail::keyed::is_extreme<Options> || ...) ? 1 : cell + 1;
  }
  const Kokkos::View<T*, Execution> guarded("guarded", wanted.size());
  const auto call = [&] {
    reduce_by_key(Execution(), to_view(keys), values,
                  Kokkos::View<T*, Execution>(guarded.data() + 1, cell_count), options...);
  };
  expect_report(call, first_bad, std::to_string(bad_key), cell_count);
  if (on_host) {
    EXPECT_TRUE(to_vector(guarded) == wanted);
  }
}

TEST(KeyOutOfRange, IsSkippedByEveryMethod) {
  constexpr int items = 60'000;
  const auto values = to_view(std::vector<double>(items, 1));
  for (const int cells : {100, 20'000, 1'000'000}) {
    for (const int run : {1, 3000}) {
      if (!on_host && cells == 20'000) continue;  // each report takes a process
      const int key = run == 1 ? cells : -1;
      expect_skipped<double>(items, cells, run, key, values);
      expect_skipped<double>(items, cells, run, cells - 1 - key, values, maximum);
      expect_skipped<double>(items, cells, run, key, values, reproducible);
    }
  }
  expect_skipped<short>(items, 100, 1, 100, ones);
  // A device counts so many scattered keys in another kernel.
  expect_skipped<int>(on_host ? items : 3 << 23, 100'003, 1, 100'003, ones);
}

}  // namespace
}  // namespace atomicheck::testing
