// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The kinds of atomic View. Each says what it is, how it is made, and how it is indexed.

#include <Kokkos_Core.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>

#include <utility>

#include "atomicheck/checks/containers/element_driver.hpp"
#include "atomicheck/checks/containers/kokkos_site.hpp"
#include "atomicheck/checks/containers/views.hpp"
#include "atomicheck/model/arithmetic.hpp"

namespace atomicheck::detail::containers {

using AtomicTraits = Kokkos::MemoryTraits<Kokkos::Atomic>;

template <class T, int Rank>
struct WithRank {
  using type = typename WithRank<T*, Rank - 1>::type;
};

template <class T>
struct WithRank<T, 0> {
  using type = T;
};

template <class Layout>
inline constexpr ViewLayout layout_kind =
    std::is_same_v<Layout, Kokkos::LayoutLeft>    ? ViewLayout::left
    : std::is_same_v<Layout, Kokkos::LayoutRight> ? ViewLayout::right
                                                  : ViewLayout::stride;

template <class Layout>
Layout layout_of(const ViewShape& shape) {
  Layout layout;
  for (int axis = 0; axis < shape.rank; ++axis) {
    layout.dimension[axis] = static_cast<std::size_t>(shape.axes[axis].extent);
    if constexpr (layout_kind<Layout> == ViewLayout::stride)
      layout.stride[axis] = static_cast<std::size_t>(shape.axes[axis].stride);
  }
  return layout;
}

template <class Index, class View, int... Axis>
KOKKOS_FUNCTION auto element_at(const View& view, const std::int64_t* index,
                                std::integer_sequence<int, Axis...> /*axes*/) {
  return view(static_cast<Index>(index[Axis])...);
}

// An atomic View that is converted from a plain one, as applications make theirs.
template <class Execution, class T, int Rank, class Layout, class Index = std::int64_t>
struct OfView {
  using Value = T;
  using Data = typename WithRank<T, Rank>::type;
  using Atomic = Kokkos::View<Data, Layout, Execution, AtomicTraits>;
  static constexpr ViewKind kind{
      atomic_view_name, std::is_floating_point_v<T>, Rank, layout_kind<Layout>,
      sizeof(Index) == 4 ? ViewIndices::of_32_bits : ViewIndices::from_zero};

  OfView(T* data, const ViewShape& shape)
      : view(Kokkos::View<Data, Layout, Execution>(data, layout_of<Layout>(shape))) {}

  KOKKOS_FUNCTION auto at(const std::int64_t* index) const {
    return element_at<Index>(view, index, std::make_integer_sequence<int, Rank>());
  }

  Atomic view;
};

template <class Execution, class T>
struct OfSubview {
  using Value = T;
  using Whole = OfView<Execution, T, 3, Kokkos::LayoutRight>;
  static constexpr ViewKind kind{atomic_view_name, std::is_floating_point_v<T>, 3,
                                 ViewLayout::right, ViewIndices::of_subview};

  static auto cut(T* data, const ViewShape& shape) {
    const auto rest = [&](int axis) {
      return Kokkos::make_pair(static_cast<std::size_t>(shape.axes[axis].skipped),
                               static_cast<std::size_t>(shape.axes[axis].extent));
    };
    return Kokkos::subview(Whole(data, shape).view, rest(0), rest(1).first, rest(2));
  }

  OfSubview(T* data, const ViewShape& shape) : view(cut(data, shape)) {}

  KOKKOS_FUNCTION auto at(const std::int64_t* index) const { return view(index[0], index[2]); }

  Kokkos::Subview<typename Whole::Atomic, Kokkos::pair<std::size_t, std::size_t>, std::size_t,
                  Kokkos::pair<std::size_t, std::size_t>>
      view;
};

template <class Execution, class T>
struct OfDynRankView {
  using Value = T;
  using Layout = Kokkos::LayoutLeft;
  static constexpr ViewKind kind{
      {"dyn_rank_view", "an atomic DynRankView"}, std::is_floating_point_v<T>, 0, ViewLayout::left};

  static std::size_t extent(const ViewShape& shape, int axis) {
    return axis < shape.rank ? static_cast<std::size_t>(shape.axes[axis].extent)
                             : KOKKOS_INVALID_INDEX;
  }

  OfDynRankView(T* data, const ViewShape& shape)
      : view(data, extent(shape, 0), extent(shape, 1), extent(shape, 2), extent(shape, 3),
             extent(shape, 4), extent(shape, 5), extent(shape, 6)) {}

  // Up to rank 3 there are operators with code of their own.
  KOKKOS_FUNCTION auto at(const std::int64_t* i) const {
    switch (view.rank()) {
      case 1: return view(i[0]);
      case 2: return view(i[0], i[1]);
      case 3: return view(i[0], i[1], i[2]);
      default: return view.access(i[0], i[1], i[2], i[3], i[4], i[5], i[6]);
    }
  }

  Kokkos::DynRankView<T, Layout, Execution, AtomicTraits> view;
};

template <class Execution, class T>
struct OfOffsetView {
  using Value = T;
  using Layout = Kokkos::LayoutRight;
  static constexpr ViewKind kind{{"offset_view", "an atomic OffsetView"},
                                 std::is_floating_point_v<T>,
                                 2,
                                 ViewLayout::right,
                                 ViewIndices::with_offsets};

  OfOffsetView(T* data, const ViewShape& shape)
      : view(OfView<Execution, T, 2, Layout>(data, shape).view,
             Kokkos::Array<std::int64_t, 2>{{shape.axes[0].first, shape.axes[1].first}}) {}

  KOKKOS_FUNCTION auto at(const std::int64_t* index) const { return view(index[0], index[1]); }

  Kokkos::Experimental::OffsetView<T**, Layout, Execution, AtomicTraits> view;
};

#if KOKKOS_VERSION >= 40500
#define ATOMICHECK_HAS_ATOMIC_REF

template <class T>
struct OfAtomicRef {
  using Value = T;
  static constexpr ViewKind kind{atomic_ref_name,   std::is_floating_point_v<T>, 1,
                                 ViewLayout::right, ViewIndices::from_zero,      true};

  OfAtomicRef(T* data, const ViewShape& /*shape*/) : cells(data) {}

  KOKKOS_FUNCTION auto at(const std::int64_t* index) const {
    return desul::AtomicRef<T, desul::MemoryOrderRelaxed, desul::MemoryScopeDevice>(cells[*index]);
  }

  T* cells;
};

#ifdef KOKKOS_ENABLE_IMPL_MDSPAN
#define ATOMICHECK_HAS_ATOMIC_ACCESSOR

// What View::to_mdspan() gives an atomic View, with the default scope or the one given.
template <class T, class... Scope>
struct OfMdspan {
  using Value = T;
  using Accessor = Kokkos::Impl::AtomicAccessorRelaxed<T, Scope...>;
  static constexpr ViewKind kind{mdspan_name,       std::is_floating_point_v<T>, 2,
                                 ViewLayout::right, ViewIndices::from_zero,      true};

  OfMdspan(T* data, const ViewShape& shape)
      : cells(data),
        rows(static_cast<std::size_t>(shape.axes[0].extent)),
        columns(static_cast<std::size_t>(shape.axes[1].extent)) {}

  // Made in the kernel: with such an mdspan as a member, a functor did not run under nvcc.
  KOKKOS_FUNCTION auto at(const std::int64_t* index) const {
    using Sizes = Kokkos::dextents<std::size_t, 2>;
    const Kokkos::mdspan<T, Sizes, Kokkos::layout_right, Accessor> span(cells, rows, columns);
    const Accessor& accessor = span.accessor();
    const auto row = accessor.offset(span.data_handle(), span.mapping()(index[0], 0));
    return accessor.access(row, static_cast<std::size_t>(index[1]));
  }

  T* cells;
  std::size_t rows;
  std::size_t columns;
};

// No race can tell a scope from a narrower one that still covers its threads, but types can.
template <class Execution>
void add_accessor_scope(Catalog& catalog, const Site& site) {
  using Device = desul::MemoryScopeDevice;
  using Node = desul::MemoryScopeNode;
  const auto has_scope = []<class Span, class Scope>(std::type_identity<Span>, Scope) {
    return std::is_same_v<typename Span::reference,
                          desul::AtomicRef<int, desul::MemoryOrderRelaxed, Scope>>;
  };
  const auto add = [&](const char* use, bool holds, const Result& otherwise) {
    Check& check = add_view_check(catalog, site, mdspan_name, "int", use);
    check.run = [=](const Effort&, Random&) { return holds ? Result(Outcome::pass) : otherwise; };
  };
  add("scope",
      has_scope(std::type_identity<OfMdspan<int>::Accessor>(), Device()) &&
          has_scope(std::type_identity<OfMdspan<int, Node>::Accessor>(), Node()),
      failure("narrow-scope",
              "the references lack the accessor's scope, which is the device by default"));
  using Span = decltype(std::declval<Kokkos::View<int*, Execution, AtomicTraits>>().to_mdspan());
  add("to_mdspan", has_scope(std::type_identity<Span>(), Device()),
      failure(std::is_same_v<typename Span::reference, int&> ? "plain-references" : "narrow-scope",
              "to_mdspan() of an atomic View does not give atomic references of device scope"));
}
#endif
#endif

template <class Of>
struct ElementKernel {
  Of of;
  ElementCall* calls;

  KOKKOS_FUNCTION void operator()(int item) const {
    ElementCall& call = calls[item];
    call.returned = make_call<typename Of::Value, has_members>(of.at(call.index), call);
  }

  static constexpr bool has_members = Of::kind.has_members;
};

template <class T>
double next_element(Op op, double cell, double operand) {
  return next_value(op, static_cast<T>(cell), static_cast<T>(operand), T());
}

template <class Execution, class Of>
void add_view(Catalog& catalog, const Site& site, const char* variant) {
  add_view_checks(
      catalog, site, Of::kind, variant, next_element<typename Of::Value>,
      [](void* data, const ViewShape& shape, ElementCall* calls, int count, Launch launch) {
        const Of of(static_cast<typename Of::Value*>(data), shape);
        launch_calls<Execution>(launch, count, ElementKernel<Of>{of, calls});
      });
}

}  // namespace atomicheck::detail::containers
