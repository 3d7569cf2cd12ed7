// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the models of the family `containers` know of an execution space. They never see Kokkos:
// each container is behind a driver, a thin template that only makes the calls.

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "atomicheck/checks/containers/topics.hpp"
#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/space/space.hpp"

namespace atomicheck::detail::containers {

// Where a check runs, and the subject in its id.
struct Site {
  Space* space = nullptr;
  std::string subject;
  bool on_host = true;
  bool has_locks = true;
  bool token_search_may_hang = false;
  std::shared_ptr<void> (*allocate)(std::size_t bytes) = nullptr;
  // Both wait for all earlier kernels.
  void (*upload)(void* to, const void* from, std::size_t bytes) = nullptr;
  void (*download)(void* to, const void* from, std::size_t bytes) = nullptr;

  // The iterations of a race. On a device they fill many multiprocessors.
  int race_size() const { return on_host ? 1 << 12 : 1 << 14; }
};

// Whether a kernel makes its calls in one iteration, first to last, or one in each iteration.
enum class Launch : bool { in_order, in_parallel };

template <class Driver>
using MakeDriver = std::unique_ptr<Driver> (*)();

template <class Driver, class Implementation>
std::unique_ptr<Driver> make_driver() {
  return std::unique_ptr<Driver>(new Implementation);
}

// An array in the site's memory. It only grows, since allocating on a device is slow.
template <class T>
class Buffer {
 public:
  explicit Buffer(const Site& site) : site_(&site) {}

  T* upload(const std::vector<T>& items) {
    if (items.size() > capacity_) {
      capacity_ = 2 * items.size();
      memory_ = site_->allocate(capacity_ * sizeof(T));
    }
    size_ = items.size();
    if (size_ != 0) site_->upload(data(), items.data(), size_ * sizeof(T));
    return data();
  }

  std::vector<T> download() const {
    std::vector<T> items(size_);
    if (size_ != 0) site_->download(items.data(), data(), size_ * sizeof(T));
    return items;
  }

  T* data() const { return static_cast<T*>(memory_.get()); }

 private:
  const Site* site_;
  std::shared_ptr<void> memory_;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

}  // namespace atomicheck::detail::containers
