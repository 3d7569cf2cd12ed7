// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <optional>

#include "atomicheck/checks/containers/scatter_number.hpp"
#include "atomicheck/checks/containers/transcript.hpp"

namespace atomicheck::detail::containers {

enum class ScatterDefect : std::uint8_t {
  none,
  contributes_nothing,
  ignores_strides,
  starts_from_zero
};

// What runs share, so that a check allocates once.
struct ScatterFixture {
  const Site& site;
  ScatterKind kind;
  MakeDriver<ScatterDriver> make;
  Buffer<std::byte> cells{site};
  Buffer<ScatterUpdate> updates{site};
};

// Makes each call on a ScatterView and on its model. The Views `a` (0) and `b` (1) have the
// ScatterView's extents, and lie between guards in one allocation.
class ScatterRun {
 public:
  // `room` is the most cells that a View will span.
  ScatterRun(ScatterFixture& fixture, ScatterDefect defect, int room, int padding);

  void wrap(int view, const Extents& extents, ScatterWrap how);
  void allocate(const Extents& extents, bool on_instance);
  // In parallel only if that is wanted, and the ScatterView allows it.
  void update(Random& random, int count, ScatterForm form, bool forces_atomic, Launch wanted);
  // Only for a non-duplicated one, where a cell is not spread over copies.
  void reset_cell(int place, bool forces_atomic);
  void contribute(int view, bool on_instance, bool as_member = false);
  void reset(bool on_instance);
  void reset_except(int view, bool on_instance);
  void resize(const Extents& extents, bool keeps_values, ScatterProperty property);
  void convert();
  // Contributes into the ScatterView's own subview(), and compares that.
  void gather();
  // Compares both Views, their padding and their guards.
  void compare_memory();

  // The View that a non-duplicated ScatterView updates in place.
  std::optional<int> aliased() const { return aliased_; }
  const Extents& extents() const { return extents_; }
  bool needs_missing_lock() const {
    return kind_.scalar == Scalar::complex64 && !fixture_.site.has_locks;
  }
  // Whether a further step could overflow or round.
  bool nears_limits() const;
  Number first_cell(int view) const;

  Transcript transcript;

 private:
  int size() const { return extents_[0] * extents_[1] * extents_[2]; }
  int place_of(const int* index, const Extents& extents) const;
  Extents index_of(int place) const;
  int start_of(int view) const;
  int address_of(int view, int place, bool ignores_strides = false) const;
  std::string name_of_cell(int address) const;
  ScatterTarget target(int view) const;
  Number& held(int place);
  Number fresh_value() const;
  Number draw_operand(Random& random, bool may_scale, bool divides) const;
  std::vector<Number> read(const void* from, int count) const;
  void declare(const std::string& arguments);
  void clear_model();

  ScatterFixture& fixture_;
  const ScatterKind& kind_;
  const ScalarTraits& scalar_;
  ScatterDefect defect_;
  int room_;
  int padding_;
  std::unique_ptr<ScatterDriver> driver_;
  Extents extents_{1, 1, 1};
  std::optional<int> aliased_;
  std::vector<Number> memory_;
  std::vector<Number> own_;  // all copies combined, in the order of the layout
};

}  // namespace atomicheck::detail::containers
