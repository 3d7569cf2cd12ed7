// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>

#include <tuple>
#include <utility>

#include "atomicheck/checks/containers/kokkos_site.hpp"
#include "atomicheck/checks/containers/scatter.hpp"

namespace atomicheck::detail::containers {

namespace ke = Kokkos::Experimental;

template <auto Index, class... Types>
using Nth = std::tuple_element_t<static_cast<std::size_t>(Index), std::tuple<Types...>>;

template <class Scatter, class Operation>
struct ScatterKernel {
  using T = typename Scatter::original_value_type;
  static constexpr int rank = Scatter::original_view_type::rank;

  Scatter scatter;
  ScatterUpdates updates;

  KOKKOS_FUNCTION void operator()(int item) const {
    const ScatterUpdate& update = updates.items[item];
    if constexpr (rank == 1) {
      if (updates.forces_atomic) {
        apply(scatter.template access<ke::ScatterAtomic>()[update.index[0]], update);
      } else {
        auto access = scatter.access();
        const auto moved = std::move(access);
        apply(moved(update.index[0]), update);
      }
    } else if (updates.forces_atomic) {
      apply_at(scatter.template access<ke::ScatterAtomic>(), update);
    } else {
      apply_at(scatter.access(), update);
    }
  }

  template <class Access>
  KOKKOS_FUNCTION void apply_at(const Access& access, const ScatterUpdate& update) const {
    if constexpr (rank == 2) {
      apply(access(update.index[0], update.index[1]), update);
    } else {
      apply(access(update.index[0], update.index[1], update.index[2]), update);
    }
  }

  template <class Cell>
  KOKKOS_FUNCTION void apply(Cell&& cell, const ScatterUpdate& update) const {
    auto value = static_cast<T>(update.real);
    if constexpr (!std::is_arithmetic_v<T>) value.imag(update.imaginary);
    if (updates.form == ScatterForm::reset) return cell.reset();
    if constexpr (std::is_same_v<Operation, ke::ScatterSum>) {
      switch (updates.form) {
        case ScatterForm::update: cell.update(value); break;
        case ScatterForm::compound: cell += value; break;
        case ScatterForm::inverse: cell -= value; break;
        case ScatterForm::pre_increment: ++cell; break;
        case ScatterForm::post_increment: cell++; break;
        case ScatterForm::pre_decrement: --cell; break;
        default: cell--; break;
      }
    } else if constexpr (std::is_same_v<Operation, ke::ScatterProd>) {
      if (updates.form == ScatterForm::inverse) {
        cell /= value;
#if KOKKOS_VERSION >= 50200  // in earlier ones update() on an atomic product may not compile
      } else if (updates.form == ScatterForm::update) {
        cell.update(value);
#endif
      } else {
        cell *= value;
      }
    } else {
      cell.update(value);
    }
  }
};

template <class Execution, class T, class Operation, int Rank, class Layout, class Duplication,
          class Contribution, bool Resizes>
class KokkosScatter final : public ScatterDriver {
  using Data = Nth<Rank - 1, T*, T**, T***>;
  using Scatter = ke::ScatterView<Data, Layout, Execution, Operation, Duplication, Contribution>;
  using View = typename Scatter::original_view_type;

 public:
  void wrap(const ScatterTarget& target, ScatterWrap how) override {
    const View view = view_of(target);
    using Default = decltype(ke::create_scatter_view(Operation(), view));
    using Same = decltype(ke::create_scatter_view<Operation, Duplication, Contribution>(view));
    if constexpr (std::is_same_v<Default, Same>) {
      if (how == ScatterWrap::by_defaults) {
        scatter_ = ke::create_scatter_view(Operation(), view);
        return;
      }
    }
    if (how == ScatterWrap::on_instance) {
      scatter_ = Scatter(Execution(), view);
    } else if (how == ScatterWrap::by_template_arguments) {
      scatter_ = ke::create_scatter_view<Operation, Duplication, Contribution>(view);
    } else {
      scatter_ = ke::create_scatter_view(Operation(), Duplication(), Contribution(), view);
    }
  }

  void allocate(const Extents& extents, bool on_instance) override {
    const std::string label = "scatter";
    scatter_ = with_extents(extents, [&](auto... extent) {
      return on_instance ? Scatter(Kokkos::view_alloc(Execution(), label), extent...)
                         : Scatter(label, extent...);
    });
  }

  void update(const ScatterUpdates& updates, Launch launch) override {
    launch_calls<Execution>(launch, updates.count,
                            ScatterKernel<Scatter, Operation>{scatter_, updates});
  }

  void contribute(const ScatterTarget& view, bool on_instance, bool as_member) override {
    View to = view_of(view);
    if (as_member) {
      on_instance ? scatter_.contribute_into(Execution(), to) : scatter_.contribute_into(to);
    } else {
      on_instance ? ke::contribute(Execution(), to, scatter_) : ke::contribute(to, scatter_);
    }
  }

  void reset(bool on_instance) override {
    on_instance ? scatter_.reset(Execution()) : scatter_.reset();
  }

  void reset_except(const ScatterTarget& view, bool on_instance) override {
    const View kept = view_of(view);
    on_instance ? scatter_.reset_except(Execution(), kept) : scatter_.reset_except(kept);
  }

  void resize([[maybe_unused]] const Extents& extents, [[maybe_unused]] bool keeps_values,
              [[maybe_unused]] ScatterProperty property) override {
    if constexpr (Resizes) {
      if constexpr (std::is_same_v<Layout, Kokkos::LayoutRight> ||
                    std::is_same_v<Duplication, ke::ScatterNonDuplicated>) {
        if (property == ScatterProperty::without_initializing)
          return resize_with(extents, keeps_values, Kokkos::WithoutInitializing);
        if (property == ScatterProperty::in_view_alloc)
          return resize_with(extents, keeps_values,
                             Kokkos::view_alloc(Kokkos::WithoutInitializing));
      }
      resize_with(extents, keeps_values);
    }
  }

  void convert() override {
    if constexpr (Resizes) {
      const ke::ScatterView<Data, Layout, typename Scatter::device_type, Operation, Duplication,
                            Contribution>
          other(scatter_);
      scatter_ = Scatter();
      scatter_ = other;
    }
  }

  ScatterTarget subview() override {
    const auto view = scatter_.subview();
    Extents extents{1, 1, 1};
    for (int axis = 0; axis < Rank; ++axis) extents[axis] = view.extent_int(axis);
    return {view.data(), extents, 0};
  }

  bool is_allocated() override { return scatter_.is_allocated(); }

 private:
  template <class... Property>
  void resize_with(const Extents& extents, bool keeps_values, const Property&... property) {
    static_assert(Rank == 1);
    const auto size = static_cast<std::size_t>(extents[0]);
    keeps_values ? Kokkos::resize(property..., scatter_, size)
                 : Kokkos::realloc(property..., scatter_, size);
  }

  template <class Use>
  static auto with_extents(const Extents& extents, const Use& use) {
    const auto at = [&](int axis) { return static_cast<std::size_t>(extents[axis]); };
    if constexpr (Rank == 1) {
      return use(at(0));
    } else if constexpr (Rank == 2) {
      return use(at(0), at(1));
    } else {
      return use(at(0), at(1), at(2));
    }
  }

  static View view_of(const ScatterTarget& view) {
    T* data = static_cast<T*>(view.data);
    const int rows = view.extents[0];
    const int columns = view.extents[1];
    if constexpr (Rank != 2) {
      return with_extents(view.extents, [&](auto... extent) { return View(data, extent...); });
    } else if constexpr (std::is_same_v<Layout, Kokkos::LayoutLeft>) {
      return Kokkos::subview(View(data, rows + view.padding, columns), Kokkos::make_pair(0, rows),
                             Kokkos::ALL);
    } else {
      return Kokkos::subview(View(data, rows, columns + view.padding), Kokkos::ALL,
                             Kokkos::make_pair(0, columns));
    }
  }

  Scatter scatter_;
};

// A device has no use for a copy for each of its threads, so a duplicated kind becomes an atomic
// one there.
template <class Execution, ScatterOperation Operation, Scalar Type, int Rank, class Layout,
          class Duplication, class Contribution, bool Resizes = false>
void add_scatter(Catalog& catalog, const Site& site) {
  constexpr bool asks_for_copies = std::is_same_v<Duplication, ke::ScatterDuplicated>;
  constexpr bool duplicated = asks_for_copies && runs_on_host<Execution>;
  constexpr bool atomic =
      std::is_same_v<Contribution, ke::ScatterAtomic> || duplicated != asks_for_copies;
  using Driver = KokkosScatter<
      Execution,
      Nth<Type, int, long long, float, double, Kokkos::complex<float>, Kokkos::complex<double>>,
      Nth<Operation, ke::ScatterSum, ke::ScatterProd, ke::ScatterMin, ke::ScatterMax>, Rank, Layout,
      Nth<duplicated, ke::ScatterNonDuplicated, ke::ScatterDuplicated>,
      Nth<atomic, ke::ScatterNonAtomic, ke::ScatterAtomic>, Resizes>;
  add_scatter_checks(catalog, site,
                     {Operation, Type, Rank, std::is_same_v<Layout, Kokkos::LayoutLeft>, duplicated,
                      atomic, Resizes},
                     make_driver<ScatterDriver, Driver>);
}

}  // namespace atomicheck::detail::containers
