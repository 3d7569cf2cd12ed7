// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <vector>

#include "atomicheck/user/kernel/layout.hpp"

namespace atomicheck::detail {

// The outputs, listed or not. They get back what they held, whatever happens.
class Originals {
 public:
  Originals(const PreparedKernel& kernel, const std::vector<Output>& outputs);
  ~Originals() { write(image_); }
  Originals(const Originals&) = delete;
  Originals& operator=(const Originals&) = delete;

  const ImageLayout& layout() const { return layout_; }
  const Image& as_found() const { return image_; }
  Image read() const;
  void write(const Image& image) const;

 private:
  const PreparedKernel& kernel_;
  ImageLayout layout_;
  Image image_;
};

// While this lives, the functor works on an image at `copy`, where no other data lie near the
// outputs. A View holds a plain pointer, so it changes every word that points into an output, in
// the functor and in the View objects.
class Redirection {
 public:
  Redirection(const PreparedKernel& kernel, const ImageLayout& layout, std::byte* copy);
  ~Redirection();
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;

 private:
  void redirect(std::span<std::byte> object, const ImageLayout& layout, std::byte* copy);

  std::vector<std::pair<std::byte*, std::uintptr_t>> former_;
};

// The Views that a functor holds and that were not listed as outputs.
struct HeldViews {
  // Those in the functor, and those in the cells of other Views.
  std::vector<Output> unlisted;
  // Into a device's memory, but into none of these and no output.
  bool has_loose_pointer = false;
};

HeldViews views_held_by(const PreparedKernel& kernel);

}  // namespace atomicheck::detail
