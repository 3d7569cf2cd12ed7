// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/view_cells.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <exception>

#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {

ViewCells::ViewCells(const Site& site, bool is_real, bool is_large)
    : site_(site),
      is_real_(is_real),
      cell_size_(is_real ? sizeof(double) : sizeof(unsigned)),
      windows_(is_large ? 2 : 1) {
  if (!is_large) {
    memory_ = site.allocate(window * cell_size_);
    return;
  }
  if (sizeof(std::size_t) < sizeof(far)) throw Unavailable{"addresses have only 32 bits"};
  const auto bytes = static_cast<std::size_t>((far + window) * cell_size_);
  if (site.on_host) {
    reserve_on_host(bytes);
    return;
  }
  try {
    memory_ = site.allocate(bytes);
  } catch (const std::exception&) {
    throw Unavailable{text("the device has no ", bytes >> 30, " GiB free")};
  }
}

void ViewCells::write(const std::vector<double>& values) {
  for (int which = 0; which < windows_; ++which) {
    const double* reals = &values[which * window];
    const std::vector<unsigned> integers(reals, reals + (is_real_ ? 0 : window));
    site_.upload(start_of(which), is_real_ ? static_cast<const void*>(reals) : integers.data(),
                 window * cell_size_);
  }
}

std::vector<double> ViewCells::read() const {
  std::vector<double> values(size());
  std::vector<unsigned> integers(is_real_ ? 0 : window);
  for (int which = 0; which < windows_; ++which) {
    double* reals = &values[which * window];
    site_.download(is_real_ ? static_cast<void*>(reals) : integers.data(), start_of(which),
                   window * cell_size_);
    std::copy(integers.begin(), integers.end(), reals);
  }
  return values;
}

std::byte* ViewCells::start_of(int which) const {
  return static_cast<std::byte*>(memory_.get()) + which * far * cell_size_;
}

void ViewCells::reserve_on_host(std::size_t bytes) {
  const Unavailable refused{text("cannot reserve ", bytes >> 30, " GiB of addresses")};
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw Unavailable(refused);
  memory_ = std::shared_ptr<void>(start, [bytes](void* mapped) { munmap(mapped, bytes); });
  for (int which = 0; which < windows_; ++which) {
    if (mprotect(start_of(which), window * cell_size_, PROT_READ | PROT_WRITE) != 0)
      throw Unavailable(refused);
  }
}

}  // namespace atomicheck::detail::containers
