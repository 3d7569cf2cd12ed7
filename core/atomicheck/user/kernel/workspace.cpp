// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/kernel/workspace.hpp"

#include <cstring>

namespace atomicheck::detail {

Originals::Originals(const PreparedKernel& kernel, const std::vector<Output>& outputs)
    : kernel_(kernel), layout_(outputs), image_(read()) {}

Image Originals::read() const {
  // As a floating number this is tiny, so that a stray sum changes it, as a stray zero does.
  constexpr std::byte canary{0xa5};
  Image image(layout_.size(), canary);
  for (const ImageLayout::Block& block : layout_.blocks()) {
    if (!block.original.empty())
      kernel_.download(&image[block.start], block.original.data(), block.original.size());
  }
  return image;
}

void Originals::write(const Image& image) const {
  for (const ImageLayout::Block& block : layout_.blocks()) {
    if (!block.original.empty())
      kernel_.upload(block.original.data(), &image[block.start], block.original.size());
  }
}

Redirection::Redirection(const PreparedKernel& kernel, const ImageLayout& layout, std::byte* copy) {
  redirect(kernel.functor, layout, copy);
  for (const Output& output : kernel.outputs) redirect(output.handle, layout, copy);
}

Redirection::~Redirection() {
  for (const auto& [place, word] : former_) std::memcpy(place, &word, sizeof word);
}

void Redirection::redirect(std::span<std::byte> object, const ImageLayout& layout,
                           std::byte* copy) {
  std::uintptr_t word = 0;
  for (std::size_t at = 0; at + sizeof word <= object.size(); at += sizeof word) {
    std::memcpy(&word, &object[at], sizeof word);
    for (const ImageLayout::Block& block : layout.blocks()) {
      const std::uintptr_t offset = word - reinterpret_cast<std::uintptr_t>(block.original.data());
      // The end of unmanaged memory may be the start of other data.
      if (word == 0 || offset >= block.original.size() + (block.is_allocation ? 1 : 0)) continue;
      const std::byte* const moved = copy + block.start + offset;
      former_.emplace_back(&object[at], word);
      std::memcpy(&object[at], &moved, sizeof moved);
    }
  }
}

}  // namespace atomicheck::detail
