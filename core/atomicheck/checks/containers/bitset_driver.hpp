// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Bitset.hpp>
#include <Kokkos_Core.hpp>

#include <stdexcept>

#include "atomicheck/checks/containers/bitset.hpp"
#include "atomicheck/checks/containers/kokkos_site.hpp"

namespace atomicheck::detail::containers {

template <class Execution>
struct BitsetKernel {
  Kokkos::Bitset<Execution> bits;
  Kokkos::ConstBitset<Execution> const_bits;
  BitCall* calls;

  KOKKOS_FUNCTION void operator()(int item) const {
    BitCall& call = calls[item];
    switch (call.kind) {
      case BitCall::Kind::set: call.returned = bits.set(call.bit); return;
      case BitCall::Kind::reset: call.returned = bits.reset(call.bit); return;
      case BitCall::Kind::test: call.returned = bits.test(call.bit); return;
      case BitCall::Kind::const_test: call.returned = const_bits.test(call.bit); return;
      default: break;
    }
    const Kokkos::pair<bool, unsigned> found =
        call.kind == BitCall::Kind::find_set ? bits.find_any_set_near(call.bit, call.direction)
                                             : bits.find_any_unset_near(call.bit, call.direction);
    call.returned = found.first;
    call.found = found.second;
  }
};

template <class Execution>
class KokkosBitset final : public BitsetDriver {
  using Bits = Kokkos::Bitset<Execution>;
  using Const = Kokkos::ConstBitset<Execution>;

 public:
  void create(unsigned size, [[maybe_unused]] bool on_instance, ConstBits const_bits) override {
    const_bits_ = const_bits;
#if KOKKOS_VERSION >= 40300
    if (on_instance) {
      bits_ = Bits(Kokkos::view_alloc(Execution(), "bits"), size);
      return;
    }
#endif
    bits_ = Bits(size);
  }

  void call(BitCall* calls, int count, Launch launch) override {
    launch_calls<Execution>(launch, count, BitsetKernel<Execution>{bits_, as_const(), calls});
  }

  void change(AllBits change) override {
    if (change == AllBits::set) bits_.set();
    if (change == AllBits::reset) bits_.reset();
    if (change == AllBits::clear) bits_.clear();
    if (change < AllBits::copy) return;
    const Bits copy = copied(bits_.size(), change == AllBits::copy_from_const);
    bits_.clear();
    bits_ = copy;
  }

  bool refuses_copy(unsigned size, bool from_const) override {
    try {
      copied(size, from_const);
      return false;
    } catch (const std::runtime_error&) {
      return true;
    }
  }

  BitsetSizes sizes() override {
    const Const other = as_const();
    return {bits_.size(),     bits_.count(),        other.size(),  other.count(),
            bits_.max_hint(), bits_.is_allocated(), Bits().size(), Const().size()};
  }

 private:
  Bits copied(unsigned size, bool from_const) const {
    Bits copy(size);
    from_const ? Kokkos::deep_copy(copy, as_const()) : Kokkos::deep_copy(copy, bits_);
    return copy;
  }

  Const as_const() const {
    const Const converted(bits_);
    Const assigned;
    if (const_bits_ == ConstBits::assigned) assigned = bits_;
    if (const_bits_ == ConstBits::assigned_from_const) assigned = converted;
    return const_bits_ == ConstBits::converted ? converted : assigned;
  }

  Bits bits_;
  ConstBits const_bits_ = ConstBits::converted;
};

template <class Execution>
void add_bitset(Catalog& catalog, const Site& site) {
  add_bitset_checks(catalog, site, make_driver<BitsetDriver, KokkosBitset<Execution>>);
}

}  // namespace atomicheck::detail::containers
