// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <cstring>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/engine/script.hpp"
#include "atomicheck/model/arithmetic.hpp"

namespace atomicheck::detail {

enum class Direction { from_cell, to_cell };

template <class Piece>
KOKKOS_FUNCTION void move_pieces(Direction direction, void* cell, void* own, int size) {
  for (int i = 0; i < size / int{sizeof(Piece)}; ++i) {
    Piece piece{};
    if (direction == Direction::from_cell) {
      piece = trusted::load(static_cast<Piece*>(cell) + i);
      memcpy(static_cast<char*>(own) + i * sizeof piece, &piece, sizeof piece);
    } else {
      memcpy(&piece, static_cast<char*>(own) + i * sizeof piece, sizeof piece);
      trusted::store(static_cast<Piece*>(cell) + i, piece);
    }
  }
}

// Races on purpose, through relaxed accesses so that the program stays defined.
inline ATOMICHECK_OUT_OF_LINE void move_loosely(Direction direction, void* cell, void* own,
                                                int size, int piece_size) {
  switch (piece_size) {
    case 1: return move_pieces<std::uint8_t>(direction, cell, own, size);
    case 2: return move_pieces<std::uint16_t>(direction, cell, own, size);
    case 4: return move_pieces<std::uint32_t>(direction, cell, own, size);
    default: return move_pieces<std::uintptr_t>(direction, cell, own, size);
  }
}

template <class T>
ATOMICHECK_OUT_OF_LINE T call_negative_control(NegativeControl control, Call call, T* cell,
                                               const T& operand, const T& expected) {
  constexpr int size = sizeof(T);
  constexpr int alignment = alignof(T);
  const int piece =
      control == NegativeControl::split && alignment == size && size > 1 ? size / 2 : alignment;

  // A widened control takes the whole word; the others take only the cell.
  const bool widened = control == NegativeControl::widened && size < 4;
  const std::size_t offset = widened ? reinterpret_cast<std::uintptr_t>(cell) % 4 : 0;
  char* start = reinterpret_cast<char*>(cell) - offset;
  char bytes[size + 4];
  move_loosely(Direction::from_cell, start, bytes, widened ? 4 : size, widened ? 4 : piece);

  T old;
  memcpy(static_cast<void*>(&old), bytes + offset, size);
  const Effect<T> effect = effect_of(call, old, operand, expected);
  // Writing only a change is the least that a racy version would do, so its evidence is modest.
  if (!same_bits(old, effect.stored)) {
    memcpy(bytes + offset, static_cast<const void*>(&effect.stored), size);
    move_loosely(Direction::to_cell, start, bytes, widened ? 4 : size, widened ? 4 : piece);
  }
  return effect.returned;
}

}  // namespace atomicheck::detail
