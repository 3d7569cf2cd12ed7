// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// usage: atomicheck-race-cases NAME right|broken [RUNS]

#include "case.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

namespace race_cases {
namespace {

std::map<std::string, bool (*)(bool)>& cases() {
  static std::map<std::string, bool (*)(bool)> all;
  return all;
}

template <class T>
std::vector<T> copy_of(const T* data, std::size_t size) {
  std::vector<T> values(size);
  deep_copy(View<T*, HostSpace>(values.data(), size), View<const T*>(data, size));
  return values;
}

}  // namespace

bool add_case(const char* name, bool (*run)(bool)) { return cases().emplace(name, run).second; }

Ints counting(const char* label, int count) {
  Ints view(std::string(label), count);
  parallel_for(
      "counting", count, KOKKOS_LAMBDA(int i) { view(i) = i; });
  fence();
  return view;
}

std::vector<int> values_of(const Ints& view) { return copy_of(view.data(), view.size()); }

bool each_is(const Ints& view, const std::function<int(int)>& expected) {
  int index = 0;
  for (const int value : values_of(view)) {
    if (value != expected(index++)) return false;
  }
  return true;
}

bool each_is(const Table& view, const std::function<int(int, int)>& expected) {
  const int columns = view.extent_int(1);
  return each_is(Ints(view.data(), view.size()),
                 [&](int i) { return expected(i / columns, i % columns); });
}

bool all_are(const Ints& view, int expected) {
  return each_is(view, [=](int) { return expected; });
}

bool all_are(const Table& view, int expected) {
  return all_are(Ints(view.data(), view.size()), expected);
}

bool all_are(const Reals& view, double expected) {
  return copy_of(view.data(), view.size()) == std::vector<double>(view.size(), expected);
}

bool is_permutation(const Ints& view) {
  std::vector<int> seen(view.size());
  for (const int value : values_of(view)) {
    if (value < 0 || value >= view.extent_int(0) || seen[value]++ > 0) return false;
  }
  return true;
}

}  // namespace race_cases

int main(int argc, char** argv) {
  const std::string form = argc > 2 ? argv[2] : "";
  if ((form != "right" && form != "broken") || !race_cases::cases().contains(argv[1])) {
    std::fprintf(stderr, "usage: %s NAME right|broken [RUNS]\n", argv[0]);
    return 2;
  }
  const Kokkos::ScopeGuard kokkos;
  const int runs = argc > 3 ? std::atoi(argv[3]) : 1;
  int wrong = 0;
  for (int run = 0; run < runs; ++run)
    wrong += race_cases::cases().at(argv[1])(form == "broken") ? 0 : 1;
  std::printf("%d of %d runs gave wrong results\n", wrong, runs);
  return wrong == 0 ? 0 : 1;
}
