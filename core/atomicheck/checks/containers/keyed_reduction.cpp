// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/keyed_reduction.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

struct KeyedOperationName {
  const char* id;
  const char* option;
  Op atomic;  // that may update its cells, beside a compare-exchange
  const char* scatter = nullptr;
};

// In the order of KeyedOperation.
constexpr auto keyed_operations = std::to_array<KeyedOperationName>(
    {{"reduce_by_key_count", "", Op::add},
     {"reduce_by_key_sum", "", Op::add},
     {"reduce_by_key_min", ", minimum", Op::min},
     {"reduce_by_key_max", ", maximum", Op::max},
     {"reduce_by_key_or", ", Kokkos::BOr", Op::compare_exchange},
     {"reduce_by_key_min_loc", ", Kokkos::MinLoc", Op::compare_exchange},
     {"reduce_by_key_reproducible", ", reproducible", Op::add},
     {"kernel_scatter", "", Op::add, "atomicheck::Scatter"},
     {"kernel_scatter_reproducible", ", 1.0", Op::add, "atomicheck::ReproducibleScatter"}});

enum class KeyOrder : std::uint8_t { uniform, skewed, sorted, local };
constexpr std::array key_order_names{"uniform", "skewed", "sorted", "local"};

enum class Strides : std::uint8_t { right, left, gaps };
constexpr std::array strides_names{"LayoutRight", "LayoutLeft", "LayoutStride"};

struct KeyedProblem {
  int items;
  int cells;
  int columns;
  KeyOrder order;
  Strides strides;
  bool own_resources;
};

// Numbers, row by row, and their copy in the site's memory. Guards fill the gaps and both ends.
class GuardedArray {
 public:
  GuardedArray(const Site& site, const NumberFormat& format) : format_(format), buffer_(site) {}

  StridedArray upload(const std::vector<double>& numbers, int columns, Strides strides) {
    const int rows = static_cast<int>(numbers.size()) / columns / format_.parts;
    const int gap = strides == Strides::gaps ? 2 : 1;
    view_ = {nullptr, rows, columns, strides == Strides::left ? 1 : gap * columns,
             strides == Strides::left ? std::max(rows, 1) : gap};
    std::byte* start = buffer_.upload(bytes_of(numbers));
    view_.data = start + offset_of(0);
    return view_;
  }

  void expect(const std::vector<double>& numbers, Transcript& transcript) const {
    const std::vector<std::byte> got = buffer_.download();
    const std::vector<std::byte> wanted = bytes_of(numbers);
    if (std::memcmp(got.data(), wanted.data(), got.size()) == 0) return;
    for (int i = 0; i < static_cast<int>(numbers.size()) && !transcript.failed(); ++i) {
      const int element = i / format_.parts;
      transcript.expect(format_.load(&got[offset_of(i)]), format_.load(&wanted[offset_of(i)]),
                        format_.parts > 1 ? text("part ", i % format_.parts, " of ") : "", "cells(",
                        element / view_.columns,
                        view_.columns > 1 ? text(", ", element % view_.columns) : "", ')');
    }
    transcript.require(false, "memory beside the cells has changed, or the sign of a zero");
  }

 private:
  // One element comes first, so that the View is aligned to no more than that.
  std::size_t offset_of(int number) const {
    const int element = number / format_.parts;
    const std::size_t place = 1 + element / view_.columns * view_.row_stride +
                              element % view_.columns * view_.column_stride;
    return (place * format_.parts + number % format_.parts) * format_.bytes;
  }

  std::vector<std::byte> bytes_of(const std::vector<double>& numbers) const {
    const int count = static_cast<int>(numbers.size());
    std::vector<std::byte> bytes(offset_of(std::max(count - 1, 0)) + 64);
    std::memset(bytes.data(), 0x5a, bytes.size());
    for (int i = 0; i < count; ++i) format_.store(numbers[i], &bytes[offset_of(i)]);
    return bytes;
  }

  NumberFormat format_;
  Buffer<std::byte> buffer_;
  StridedArray view_{};
};

// The input of one call, and the cells that it must leave.
struct KeyedData {
  std::vector<double> keys;
  std::vector<double> values;
  std::vector<double> cells;
  std::vector<double> wanted;
};

int draw_key(const KeyedProblem& problem, int item, Random& random) {
  const auto place = static_cast<int>(std::int64_t{item} * problem.cells / problem.items);
  if (problem.order == KeyOrder::sorted) return place;
  if (problem.order == KeyOrder::local) return (place + random.below(40)) % problem.cells;
  const int key = random.below(problem.cells);
  return problem.order == KeyOrder::skewed ? key >> random.below(20) : key;
}

// Whole numbers, small enough that no order of the items rounds.
KeyedData draw_whole_numbers(const KeyedReduction& reduction, const KeyedProblem& problem,
                             Random& random) {
  using Operation = KeyedOperation;
  const Operation operation = reduction.operation;
  const bool adds = operation == Operation::sum || operation == Operation::count ||
                    operation >= Operation::scatter;
  // 64-bit integers must carry from one half into the other.
  const double scale = reduction.value.is_integer && reduction.value.bytes == 8 ? 0x1p28 + 1 : 1;
  const auto draw = [&]() -> double {
    if (operation == Operation::bit_or) return 1 << random.below(31);
    // Sums that grow far beyond the scatter's bound, and so overflow its bins.
    if (operation == Operation::reproducible_scatter) return random.below(63) - 7;
    return adds ? scale * (random.below(63) - 31) : random.below(20001) - 10000;
  };
  const int width = problem.columns * reduction.value.parts;
  KeyedData data;
  for (int i = 0; i < problem.cells * width; ++i) data.cells.push_back(draw());
  data.wanted = data.cells;
  for (int item = 0; item < problem.items; ++item) {
    const int key = draw_key(problem, item, random);
    data.keys.push_back(key);
    for (int i = 0; i < width; ++i) {
      double& cell = data.wanted[key * width + i];
      double value = operation == Operation::count ? 1 : draw();
      if (adds) {
        cell += value;
      } else if (operation == Operation::bit_or) {
        cell = static_cast<int>(cell) | static_cast<int>(value);
      } else if (operation == Operation::max) {
        cell = std::max(cell, value);
      } else if (operation == Operation::min) {
        cell = std::min(cell, value);
      } else if (i == 0) {
        // Kokkos's releases break ties differently. So none is with the cell's first value, and
        // equal values get equal locations.
        if (value == data.cells[key * width]) ++value;
        cell = std::min(cell, value);
      } else {
        value = 7 * data.values.back();
        if (data.values.back() == data.wanted[key * width]) cell = value;
      }
      data.values.push_back(value);
    }
  }
  return data;
}

// The first item of a cell has a value, and the others come in threes that cancel exactly. So the
// exact sum, rounded once, is one addition, whatever the magnitudes that cancel.
KeyedData draw_cancelling_numbers(const KeyedReduction& reduction, const KeyedProblem& problem,
                                  Random& random) {
  const bool is_double = reduction.value.bytes == 8;
  const int precision = is_double ? 53 : 24;
  int reach = random.one_in(8) ? (is_double ? 900 : 70) : random.below(40);
  // The smallest numbers end at the scatter's last bit, and the largest are far above its bound.
  if (reduction.operation == KeyedOperation::reproducible_scatter) reach = 3;
  const auto draw = [&](int bits, int exponent) {
    const auto mantissa = static_cast<double>(random.next() >> (64 - bits) | 1);
    return std::ldexp(mantissa, exponent);
  };
  const auto exponent = [&] { return random.below(2 * reach + 1) - reach - precision; };
  const auto sign = [&] { return random.one_in(2) ? 1.0 : -1.0; };
  // An x87 would round a plain addition twice.
  const volatile float one = 1;
  const auto add = [&](double a, double b) {
    return is_double ? std::fma(a, double{one}, b)
                     : std::fma(static_cast<float>(a), one, static_cast<float>(b));
  };
  const int width = problem.columns * reduction.value.parts;
  KeyedData data;
  for (int i = 0; i < problem.cells * width; ++i)
    data.cells.push_back(sign() * draw(precision, exponent()));
  data.wanted = data.cells;
  data.keys.resize(std::size_t(problem.items) / 3 * 3);
  data.values.resize(data.keys.size() * width);
  std::vector<int> places(data.keys.size());
  std::iota(places.begin(), places.end(), 0);
  if (problem.order < KeyOrder::sorted) random.shuffle(places);
  std::vector<bool> has_value(problem.cells);
  for (int item = 0; item < static_cast<int>(places.size()); item += 3) {
    const int key = draw_key(problem, item, random);
    for (int i = 0; i < width; ++i) {
      const int position = exponent();
      const double direction = sign();
      const double high = direction * draw(precision - 12, position + 12);
      const double low = direction * draw(12, position);
      const std::array terms{high + low, has_value[key] ? -high : 0, has_value[key] ? -low : 0};
      if (!has_value[key])
        data.wanted[key * width + i] = add(data.cells[key * width + i], terms[0]);
      for (int term = 0; term < 3; ++term) {
        data.keys[places[item + term]] = key;
        data.values[places[item + term] * width + i] = terms[term];
      }
    }
    has_value[key] = true;
  }
  return data;
}

class KeyedRun {
 public:
  KeyedRun(const Site& site, const KeyedReduction& reduction)
      : site_(site),
        reduction_(reduction),
        driver_(reduction.make()),
        keys_(site, reduction.key),
        values_(site, reduction.value),
        cells_(site, reduction.value) {}

  // The sizes spread over all powers of two, up to more cells than a device's scratch memory holds.
  Transcript replay(const Sequence& sequence, Model /*model*/) {
    Transcript transcript;
    for (const SequenceStep& step : sequence) {
      const auto [items, cells, scales, seed] = step.arguments;
      const int least_shift = site_.on_host ? 2 : 0;
      Random random(seed);
      reduce(items >> (least_shift + scales % 12),
             1 + (2 * cells >> (2 * least_shift + scales / 12 % 16)), random, transcript);
    }
    return transcript;
  }

  Transcript race(Random& random) {
    Transcript transcript;
    const int items = site_.race_size() * 3 / 2;
    const int many = site_.on_host ? 3 * items : 1 << 16;
    reduce(items, random.pick(std::array{1, 7, 300, 1, 7, 300, 1500, many}), random, transcript);
    return transcript;
  }

 private:
  void reduce(int items, int cells, Random& random, Transcript& transcript) {
    if (transcript.failed()) return;
    // More columns than a warp has lanes, where that is cheap.
    const int most_columns = items + cells < 1000 ? 40 : 4;
    const KeyedProblem problem{items,
                               cells,
                               reduction_.has_columns ? 1 + random.below(most_columns) : 1,
                               KeyOrder(random.below(4)),
                               Strides(random.below(3)),
                               random.one_in(2)};
    const bool cancels =
        reduction_.operation == KeyedOperation::reproducible_sum ||
        (reduction_.operation == KeyedOperation::reproducible_scatter && random.one_in(2));
    const KeyedData data = cancels ? draw_cancelling_numbers(reduction_, problem, random)
                                   : draw_whole_numbers(reduction_, problem, random);
    transcript.call("// ", data.keys.size(), ' ', key_order_names.at(std::size_t(problem.order)),
                    " keys and ", cells,
                    reduction_.has_columns ? text(" by ", problem.columns) : "", " cells, as ",
                    strides_names.at(std::size_t(problem.strides)));
    const KeyedOperationName& name = keyed_operations.at(std::size_t(reduction_.operation));
    if (name.scatter != nullptr) {
      transcript.call(name.scatter, " scatter(cells", name.option, ");");
      transcript.call("scatter.access()(keys(i)) += values(i);  // in a kernel, for all i");
      transcript.call("scatter.contribute();");
    } else {
      transcript.call("reduce_by_key(exec, keys, ",
                      reduction_.operation == KeyedOperation::count ? "ones" : "values", ", cells",
                      name.option, problem.own_resources ? ", workspace);" : ");");
    }
    driver_->reduce(keys_.upload(data.keys, 1, problem.strides),
                    values_.upload(data.values, problem.columns, problem.strides),
                    cells_.upload(data.cells, problem.columns, problem.strides),
                    problem.own_resources);
    cells_.expect(data.wanted, transcript);
  }

  const Site& site_;
  KeyedReduction reduction_;
  std::unique_ptr<KeyedDriver> driver_;
  GuardedArray keys_;
  GuardedArray values_;
  GuardedArray cells_;
};

}  // namespace

void add_keyed_reduction_checks(Catalog& catalog, const Site& site,
                                const KeyedReduction& reduction) {
  const KeyedOperationName& name = keyed_operations.at(std::size_t(reduction.operation));
  // A device counts the keys by adding, whatever the operation.
  const Topic topic = Topic::algorithm(
      name.scatter != nullptr ? "atomicheck::Scatter" : "atomicheck::reduce_by_key",
      {name.atomic, Op::compare_exchange, Op::add});
  const ContainerChecks checks(catalog, site, name.id, topic, reduction.type,
                               reduction.has_columns ? "rank_2" : "rank_1");
  checks.add_sequences<KeyedRun>("sequence", {{0}, {0}, 2}, reduction);
  checks.add_race("race", &KeyedRun::race, reduction);
}

}  // namespace atomicheck::detail::containers
