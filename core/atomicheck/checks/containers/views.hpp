// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/containers/element_call.hpp"
#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

enum class ViewLayout : std::uint8_t { left, right, stride };

enum class ViewIndices : std::uint8_t {
  from_zero,
  of_subview,  // of (range, index, range) of a View of rank 3
  with_offsets,
  of_32_bits  // from zero, and passed as unsigned
};

// Something whose elements are atomic, and are found by indices.
struct ViewName {
  const char* id;
  const char* in_words;
};

inline constexpr ViewName atomic_view_name{"atomic_view", "an atomic View"};
inline constexpr ViewName atomic_ref_name{"atomic_ref", "desul::AtomicRef"};
inline constexpr ViewName mdspan_name{"mdspan_accessor", "an atomic mdspan"};

struct ViewKind {
  ViewName name;
  bool is_real;  // double, or else unsigned
  int rank;      // 0 if it is chosen at run time
  ViewLayout layout;
  ViewIndices indices = ViewIndices::from_zero;
  bool has_members = false;  // its elements are desul::AtomicRef
};

struct ViewAxis {
  std::int64_t extent;
  std::int64_t stride;
  std::int64_t skipped;  // by a subview, at the start
  std::int64_t first;    // the lowest index
};

struct ViewShape {
  int rank;
  ViewAxis axes[most_axes];
};

// Views the cells at `data`, and makes the calls.
using CallElements = void (*)(void* data, const ViewShape& shape, ElementCall* calls, int count,
                              Launch launch);

void add_view_checks(Catalog& catalog, const Site& site, const ViewKind& kind, const char* variant,
                     NextValue next, CallElements call);

// One that makes no calls, and as yet has nothing to run.
Check& add_view_check(Catalog& catalog, const Site& site, const ViewName& name, const char* type,
                      const char* variant);

}  // namespace atomicheck::detail::containers
