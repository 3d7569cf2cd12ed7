// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// How many iterations or teams update each cell of check_kernel's outputs.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include "atomicheck/user/kernel/rehearsal.hpp"
#include "race/memory/record.hpp"

namespace atomicheck::race {

class UpdateCounts {
 public:
  explicit UpdateCounts(const std::vector<Rehearsal::Cells>& outputs) {
    for (const auto& [bytes, cell_size] : outputs) {
      // Its pages cost nothing until they are written.
      void* const counts = std::calloc(bytes.size() / cell_size + 1, sizeof(Count));
      if (counts == nullptr) throw std::bad_alloc();
      outputs_.push_back({bytes, cell_size, {static_cast<Count*>(counts), std::free}});
    }
  }

  void add(Address address, std::size_t size, std::int64_t actor) {
    for (Output& output : outputs_) {
      const std::size_t offset = address - reinterpret_cast<Address>(output.bytes.data());
      if (offset >= output.bytes.size()) continue;
      const std::size_t end = std::min(offset + size, output.bytes.size());
      for (std::size_t cell = offset / output.cell_size; cell * output.cell_size < end; ++cell) {
        Count& count = output.counts[cell];
        if (count.actors == 0 || count.last != static_cast<std::uint32_t>(actor)) ++count.actors;
        count.last = static_cast<std::uint32_t>(actor);
      }
      return;
    }
  }

  // Up to five of those that several update.
  std::vector<Rehearsed::HotCell> hottest() const {
    constexpr std::size_t most = 5;
    std::vector<Rehearsed::HotCell> cells;
    for (const Output& output : outputs_) {
      for (std::size_t cell = 0; cell * output.cell_size < output.bytes.size(); ++cell) {
        const std::int64_t updaters = output.counts[cell].actors;
        if (updaters <= (cells.size() < most ? 1 : cells.back().iterations)) continue;
        const auto place = std::ranges::upper_bound(cells, updaters, std::greater<>(),
                                                    &Rehearsed::HotCell::iterations);
        cells.insert(place, {updaters, &output.bytes[cell * output.cell_size]});
        if (cells.size() > most) cells.pop_back();
      }
    }
    return cells;
  }

 private:
  struct Count {
    std::uint32_t actors;
    std::uint32_t last;
  };
  struct Output {
    std::span<std::byte> bytes;
    std::size_t cell_size;
    std::unique_ptr<Count[], void (*)(void*)> counts;
  };

  std::vector<Output> outputs_;
};

}  // namespace atomicheck::race
