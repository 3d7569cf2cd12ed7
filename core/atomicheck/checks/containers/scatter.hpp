// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>
#include <cstdint>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

enum class ScatterOperation : std::uint8_t { sum, product, min, max };
enum class Scalar : std::uint8_t { int32, int64, real32, real64, complex32, complex64 };

// The template arguments of a ScatterView.
struct ScatterKind {
  ScatterOperation operation;
  Scalar scalar;
  int rank;
  bool layout_left;
  bool duplicated;
  bool atomic;
  // resize and realloc take seconds to compile, so only some kinds have them, and conversions.
  bool resizes = false;
};

using Extents = std::array<int, 3>;  // 1 beyond the rank

// A View. One of rank 2 is a subview of a View whose contiguous extent is larger by `padding`.
struct ScatterTarget {
  void* data;
  Extents extents;
  int padding;
};

// A sum has all of these, a product the first three, and a minimum or maximum the first.
enum class ScatterForm : std::uint8_t {
  update,
  compound,  // += or *=
  inverse,   // -= or /=
  pre_increment,
  post_increment,
  pre_decrement,
  post_decrement,
  reset  // of one cell, which every operation has
};

enum class ScatterWrap : std::uint8_t {
  by_template_arguments,  // create_scatter_view<Op, Duplication, Contribution>(view)
  on_instance,            // ScatterView(space, view)
  by_tags,                // create_scatter_view(Op(), Duplication(), Contribution(), view)
  by_defaults             // create_scatter_view(Op(), view), if that gives this kind
};

// The first argument of resize and realloc. A duplicated LayoutLeft takes none.
enum class ScatterProperty : std::uint8_t { none, without_initializing, in_view_alloc };

struct ScatterUpdate {
  int index[3];
  float real;
  float imaginary;
};

struct ScatterUpdates {
  const ScatterUpdate* items;
  int count;
  ScatterForm form;    // one for the launch, so that a warp's lanes stay together under a lock
  bool forces_atomic;  // access<ScatterAtomic>(), and operator[] at rank 1
};

// `on_instance` picks the overload that takes an execution space.
class ScatterDriver {
 public:
  virtual ~ScatterDriver() = default;
  virtual void wrap(const ScatterTarget& view, ScatterWrap how) = 0;
  virtual void allocate(const Extents& extents, bool on_instance) = 0;
  virtual void update(const ScatterUpdates& updates, Launch launch) = 0;
  virtual void contribute(const ScatterTarget& view, bool on_instance, bool as_member) = 0;
  virtual void reset(bool on_instance) = 0;
  virtual void reset_except(const ScatterTarget& view, bool on_instance) = 0;
  virtual void resize(const Extents& extents, bool keeps_values, ScatterProperty property) = 0;
  // Constructs one with another spelling of the device from it, and assigns that back.
  virtual void convert() = 0;
  virtual ScatterTarget subview() = 0;
  virtual bool is_allocated() = 0;
};

void add_scatter_checks(Catalog& catalog, const Site& site, const ScatterKind& kind,
                        MakeDriver<ScatterDriver> make);

}  // namespace atomicheck::detail::containers
