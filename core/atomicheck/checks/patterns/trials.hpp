// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Each trial draws an input, runs one idiom on it, and says what is wrong with the answer.

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "atomicheck/checks/containers/transcript.hpp"
#include "atomicheck/checks/patterns/accumulate.hpp"
#include "atomicheck/checks/patterns/claim.hpp"
#include "atomicheck/checks/patterns/link.hpp"
#include "atomicheck/engine/evidence.hpp"
#include "atomicheck/engine/space/spaces.hpp"
#include "atomicheck/model/random.hpp"

namespace atomicheck::detail::patterns {

template <class Space>
class Trials {
 public:
  Trials(int size, Random& random) : size_(size), random_(random) {}

  std::string forces() {
    const auto first = draws<int>(size_, cells);
    const auto second = draws<int>(size_, cells);
    const auto pull = draws<double>(3 * size_, 1000);
    std::vector<double> wanted(3 * cells);
    const auto total = upload(wanted);
    scatter_forces(upload(first), upload(second), upload(pull), total);
    for (int i = 0; i < 3 * size_; ++i) {
      wanted[3 * first[i / 3] + i % 3] += pull[i];
      wanted[3 * second[i / 3] + i % 3] -= pull[i];
    }
    return compare("force", download(total), wanted);
  }

  template <class Operation, class Duplication, class Contribution>
  std::string scatter_view() {
    namespace ke = Kokkos::Experimental;
    constexpr bool is_sum = std::is_same_v<Operation, ke::ScatterSum>;
    constexpr bool is_product = std::is_same_v<Operation, ke::ScatterProd>;
    constexpr bool is_min = std::is_same_v<Operation, ke::ScatterMin>;
    // An extreme is decided by its last few updates, so those get many cells with few particles.
    const int count = is_sum ? cells : size_ / 4;
    const auto cell_of = draws<int>(size_, count);
    auto charge = draws<double>(size_, 1000);
    std::vector<double> wanted(count, is_min ? 1000 : 1);
    auto grid = upload(wanted);
    for (int i = 0; i < size_; ++i) {
      if (is_product) charge[i] = charge[i] < 500 ? -2 : 0.5;
      double& cell = wanted[cell_of[i]];
      cell = is_sum       ? cell + charge[i]
             : is_product ? cell * charge[i]
             : is_min     ? std::min(cell, charge[i])
                          : std::max(cell, charge[i]);
    }
    deposit<Operation, Duplication, Contribution>(upload(cell_of), upload(charge), grid);
    return compare("grid cell", download(grid), wanted);
  }

  std::string transposed_product() {
    std::vector<int> row_start{0};
    while (std::ssize(row_start) <= size_) row_start.push_back(row_start.back() + random_.below(5));
    const auto column = draws<int>(row_start.back(), cells);
    const auto value = draws<double>(row_start.back(), 100);
    const auto x = draws<double>(size_, 100);
    std::vector<double> wanted(cells);
    const auto y = upload(wanted);
    multiply_transposed(upload(row_start), upload(column), upload(value), upload(x), y);
    for (int row = 0; row < size_; ++row) {
      for (int entry = row_start[row]; entry < row_start[row + 1]; ++entry)
        wanted[column[entry]] += value[entry] * x[row];
    }
    return compare("y", download(y), wanted);
  }

  std::string arg_min() {
    const auto group = draws<int>(size_, size_ / 4);
    const auto weight = draws<int>(size_, 1000);
    std::vector<std::uint64_t> wanted(size_ / 4, UINT64_MAX);
    const auto best = upload(wanted);
    find_lightest(upload(group), upload(weight), best);
    for (int i = 0; i < size_; ++i)
      wanted[group[i]] = std::min(wanted[group[i]], std::uint64_t(weight[i]) << 32 | i);
    return compare("group", download(best), wanted);
  }

  std::string bins() {
    const auto bin_of = draws<int>(size_, cells);
    const int capacity = 4 * size_ / cells;
    std::vector<int> filled(cells);
    std::vector<int> wanted(cells * capacity, size_);
    const auto slots = upload(wanted);
    fill_bins(upload(bin_of), capacity, upload(filled), slots);
    for (int i = 0; i < size_; ++i) wanted.at(bin_of[i] * capacity + filled[bin_of[i]]++) = i;
    std::vector<int> got = download(slots);
    for (auto bin = got.begin(); bin != got.end(); bin += capacity) std::sort(bin, bin + capacity);
    return compare("sorted slot", got, wanted);
  }

  std::string hash_insertion() {
    const auto keys = draws<int>(size_, 8 * size_);
    const auto table = upload(std::vector<int>(size_ + size_ / 4, no_key));
    insert_keys(upload(keys), table);
    std::vector<int> wanted(8 * size_);
    std::vector<int> got = wanted;
    for (const int key : keys) wanted[key] = 1;
    for (const int key : download(table)) {
      if (key != no_key) ++got.at(key);
    }
    return compare("the number of copies of key", got, wanted);
  }

  std::string first_of_each_key(bool by_map) {
    const int limit = size_ / 2;
    const auto keys = draws<int>(size_, limit);
    const auto is_first = upload(std::vector<int>(size_));
    by_map ? mark_first_by_map(upload(keys), is_first)
           : mark_first_by_bitset(upload(keys), limit, is_first);
    std::vector<int> wanted(limit);
    std::vector<int> got(limit);
    const std::vector<int> marks = download(is_first);
    for (int i = 0; i < size_; ++i) {
      wanted[keys[i]] = 1;
      got[keys[i]] += marks[i];
    }
    return compare("the number of first items of key", got, wanted);
  }

  // A random tree, so that every edge is needed.
  std::string union_find() {
    std::vector<int> order = sequence(0);
    random_.shuffle(order);
    std::vector<std::pair<int, int>> edges;
    for (int i = 1; i < size_; ++i) edges.emplace_back(order[i], order[random_.below(i)]);
    random_.shuffle(edges);
    std::vector<int> from(edges.size());
    std::vector<int> to(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i) std::tie(from[i], to[i]) = edges[i];
    const auto parent = upload(sequence(0));
    unite(upload(from), upload(to), parent);
    std::vector<int> roots = download(parent);
    for (int& root : roots) root = roots.at(root);
    return compare("the root of vertex", roots, std::vector<int>(size_));
  }

  std::string tree_build() {
    std::vector<int> leaves = sequence(size_);
    random_.shuffle(leaves);
    std::vector<int> wanted = draws<int>(2 * size_, 1000);
    const auto sums = upload(wanted);
    sum_tree(upload(leaves), upload(std::vector<int>(size_)), sums);
    for (int node = size_ - 1; node > 0; --node)
      wanted[node] = wanted[2 * node] + wanted[2 * node + 1];
    return compare("node", download(sums), wanted);
  }

 private:
  static constexpr int cells = 32;

  // Whole numbers, so that sums are exact in any order.
  template <class T>
  std::vector<T> draws(int count, int limit) {
    std::vector<T> numbers(count);
    for (T& number : numbers) number = T(random_.below(limit));
    return numbers;
  }

  std::vector<int> sequence(int first) const {
    std::vector<int> numbers(size_);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
  }

  template <class T>
  static Array<T, Space> upload(std::vector<T> from) {
    Array<T, Space> to(Kokkos::view_alloc(Kokkos::WithoutInitializing, "pattern"), from.size());
    Kokkos::deep_copy(to, Array<T, Kokkos::HostSpace>(from.data(), from.size()));
    wake_threads(
        space_of<Space>());  // a kernel follows, and they may have slept during the drawing
    return to;
  }

  template <class T>
  static std::vector<T> download(const Array<T, Space>& from) {
    std::vector<T> to(from.size());
    Kokkos::deep_copy(Array<T, Kokkos::HostSpace>(to.data(), to.size()), from);
    return to;
  }

  template <class T>
  static std::string compare(const char* what, const std::vector<T>& got,
                             const std::vector<T>& wanted) {
    const auto [is, should_be] = std::mismatch(got.begin(), got.end(), wanted.begin());
    if (is == got.end()) return {};
    return containers::text(what, ' ', is - got.begin(), " is ", *is, ", expected ", *should_be);
  }

  int size_;
  Random& random_;
};

}  // namespace atomicheck::detail::patterns
