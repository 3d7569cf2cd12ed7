// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Bitset.hpp>
#include <Kokkos_Core.hpp>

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
  using ConstBits = Kokkos::ConstBitset<Execution>;

 public:
  void create(unsigned size) override { bits_ = Bits(size); }

  void call(BitCall* calls, int count, Launch launch) override {
    launch_calls<Execution>(launch, count, BitsetKernel<Execution>{bits_, ConstBits(bits_), calls});
  }

  void change(AllBits change) override {
    if (change == AllBits::set) bits_.set();
    if (change == AllBits::reset) bits_.reset();
    if (change == AllBits::clear) bits_.clear();
    if (change < AllBits::copy) return;
    Bits copy(bits_.size());
    change == AllBits::copy ? Kokkos::deep_copy(copy, bits_)
                            : Kokkos::deep_copy(copy, ConstBits(bits_));
    bits_ = copy;
  }

  BitsetSizes sizes() override {
    return {bits_.size(), bits_.count(), ConstBits(bits_).count(), bits_.max_hint()};
  }

 private:
  Bits bits_;
};

template <class Execution>
void add_bitset(Catalog& catalog, const Site& site) {
  add_bitset_checks(catalog, site, make_driver<BitsetDriver, KokkosBitset<Execution>>);
}

}  // namespace atomicheck::detail::containers
