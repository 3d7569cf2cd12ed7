// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A View holds a pointer to the record of its allocation, and so does the header before the data.
// A record has virtual functions, so the Itanium C++ ABI leads from it to the name of its type,
// which tells it from anything else.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <unordered_set>

#include "atomicheck/support/mappings.hpp"
#include "atomicheck/support/source_lines.hpp"
#include "atomicheck/user/kernel/workspace.hpp"

namespace atomicheck::detail {
namespace {

using Word = std::uintptr_t;

// Any word may be taken for a pointer here, since nothing faults.
class HostReader {
 public:
  HostReader() : file_(open("/proc/self/mem", O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) throw std::runtime_error("atomicheck: cannot read /proc/self/mem");
  }
  ~HostReader() { close(file_); }
  HostReader(const HostReader&) = delete;
  HostReader& operator=(const HostReader&) = delete;

  Word word_at(Word address) const {
    Word word = 0;
    return pread(file_, &word, sizeof word, static_cast<off_t>(address)) == sizeof word ? word : 0;
  }

  std::string text_at(Word address) const {
    std::array<char, 4096> text{};
    return pread(file_, text.data(), text.size() - 1, static_cast<off_t>(address)) > 0 ? text.data()
                                                                                       : "";
  }

 private:
  int file_;
};

// The record's type names the View's value type, after its device.
void describe_values(Output& output, const std::string& record_type) {
  struct Known {
    std::string_view name;
    void (*describe)(Output&);
  };
  constexpr std::array known{Known{"double", describe_number<double>},
                             Known{"float", describe_number<float>},
                             Known{"Kokkos::complex<double", describe_number<double>},
                             Known{"Kokkos::complex<float", describe_number<float>},
                             Known{"int", describe_number<int>},
                             Known{"unsigned int", describe_number<unsigned>},
                             Known{"long long", describe_number<long long>},
                             Known{"long", describe_number<long>},
                             Known{"unsigned long", describe_number<unsigned long>}};
  const std::size_t size = output.bytes.size();
  output.value_size = output.member_size = size % 8 == 0 ? 8 : size % 4 == 0 ? 4 : 1;
  const std::size_t device_end = record_type.find(">, ", record_type.find("Kokkos::Device<"));
  if (device_end == std::string::npos) return;
  const std::string value = record_type.substr(device_end + 3);
  for (const auto& [name, describe] : known) {
    if (value.substr(0, value.find_first_of(",>")) == name) describe(output);
  }
}

bool points_into(const std::vector<Output>& outputs, Word word) {
  return std::ranges::any_of(outputs, [word](const Output& output) {
    const std::span<std::byte> all = output.allocation.empty() ? output.bytes : output.allocation;
    return word - reinterpret_cast<Word>(all.data()) <= all.size();
  });
}

class Search {
 public:
  explicit Search(const PreparedKernel& kernel) : kernel_(kernel), found_(kernel.outputs) {}

  HeldViews run() {
    scan(kernel_.functor, 0);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t next = 0; next < found_.size(); ++next) {
      if (found_[next].member != MemberKind::unknown || found_[next].bytes.empty()) continue;
      std::vector<std::byte> cells(found_[next].bytes.size());
      kernel_.download(cells.data(), found_[next].bytes.data(), cells.size());
      // Two small integers may look like one of a driver's low addresses.
      scan(cells, Word{1} << 40);
    }
    return {{found_.begin() + std::ssize(kernel_.outputs), found_.end()},
            std::ranges::any_of(device_pointers_,
                                [&](Word word) { return !points_into(found_, word); })};
  }

 private:
  void scan(std::span<const std::byte> object, Word least_device_pointer) {
    Word word = 0;
    for (std::size_t at = 0; at + sizeof word <= object.size(); at += sizeof word) {
      std::memcpy(&word, &object[at], sizeof word);
      if (mapping_at(word) == nullptr || !seen_.insert(word).second) continue;
      if (word >= least_device_pointer && kernel_.is_device_memory(pointer_to(word)))
        device_pointers_.push_back(word);
      // The lowest bit says whether the View counts its references.
      add_if_record(word & ~Word{1});
      if (word >= least_device_pointer && !points_into(found_, word))
        add_if_record(word_at(word - kernel_.header_size));
    }
  }

  const Mapping* mapping_at(Word word) const {
    const auto after = std::ranges::upper_bound(mappings_, word, {}, &Mapping::end);
    return after != mappings_.end() && after->start <= word ? &*after : nullptr;
  }

  bool is_on_host(Word word) const {
    const Mapping* const mapping = mapping_at(word);
    return mapping != nullptr && mapping->is_writable;
  }

  Word word_at(Word address) const {
    if (address % sizeof address != 0) return 0;
    if (!kernel_.is_device_memory(pointer_to(address)))
      return is_on_host(address) ? host_.word_at(address) : 0;
    Word word = 0;
    kernel_.download(reinterpret_cast<std::byte*>(&word), pointer_to<std::byte>(address),
                     sizeof word);
    return word;
  }

  // Empty if it is no record.
  std::string type_of_record(Word record) const {
    if (!is_on_host(record) || mapping_at(record)->is_shared) return {};
    const Word type_info = host_.word_at(host_.word_at(record) - sizeof(Word));
    std::string name = host_.text_at(host_.word_at(type_info + sizeof(Word)));
    if (name.starts_with('*')) name.erase(0, 1);
    if (!name.starts_with("N6Kokkos4Impl22SharedAllocationRecordINS_")) return {};
    const std::string readable = cxx_name(name);
    return readable.empty() ? name : readable;
  }

  void add_if_record(Word record) {
    const std::string type = type_of_record(record);
    if (type.empty()) return;
    Output output = kernel_.describe_record(pointer_to(record));
    const auto start = reinterpret_cast<Word>(output.bytes.data());
    // A functor may also hold Views of a space that its kernel cannot touch.
    const bool can_touch =
        kernel_.runs_on_host ? is_on_host(start) : kernel_.is_device_memory(pointer_to(start - 1));
    const auto is_same = [&](const Output& other) {
      return other.allocation.data() == output.allocation.data();
    };
    if (!can_touch || std::ranges::any_of(found_, is_same)) return;
    describe_values(output, type);
    output.extents = {static_cast<std::int64_t>(output.bytes.size() / output.value_size)};
    output.strides = {1};
    output.is_listed = false;
    // The state of a pool or of tokens, or the copies of a ScatterView.
    for (const char* const start_of_label : {"Kokkos::", "UniqueToken", "duplicated_"})
      output.per_thread = output.per_thread || output.label.starts_with(start_of_label);
    found_.push_back(std::move(output));
  }

  const PreparedKernel& kernel_;
  const std::vector<Mapping> mappings_ = own_mappings();
  HostReader host_;
  std::vector<Output> found_;
  std::unordered_set<Word> seen_;
  std::vector<Word> device_pointers_;
};

}  // namespace

HeldViews views_held_by(const PreparedKernel& kernel) { return Search(kernel).run(); }

}  // namespace atomicheck::detail
