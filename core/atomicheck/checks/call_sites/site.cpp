// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/call_sites/site.hpp"

#include <algorithm>
#include <utility>

namespace atomicheck::detail::call_sites {
namespace {

constexpr std::byte field_guard{0xa5};

}  // namespace

Field::Field() { std::ranges::fill(bytes_, field_guard); }

Field::Field(const TypeModel& type, const Value& value) : Field() {
  std::copy_n(value.bytes(type.size), type.size, bytes_);
}

bool Field::guards_hold(const TypeModel& type) const {
  return std::all_of(bytes_ + type.size, std::end(bytes_),
                     [](std::byte byte) { return byte == field_guard; });
}

void Site::run(std::span<std::byte> data, int threads, Arguments arguments) const {
  std::byte* copy = space->cells(Memory::own, UploadBuffer::whole_lines(data.size()));
  space->upload(copy, data);
  arguments.data = arguments.other = copy;
  arguments.bytes = data.size();
  launch(*this, arguments, threads);
  space->download(data, copy);
}

std::vector<RawSlot> Site::run_each(const std::vector<Case>& cases, const TypeModel& type) const {
  std::vector<RawSlot> slots;
  slots.reserve(cases.size());
  for (const auto& [cell, operand, expected] : cases)
    slots.push_back({{type, cell}, {type, operand}, {type, expected}, {}});
  run(slots, static_cast<int>(slots.size()));
  return slots;
}

NamedCall::NamedCall(std::string own_name, Topic own_topic)
    : name(std::move(own_name)), topic(std::move(own_topic)) {}
NamedCall::NamedCall(std::string own_name, Op op)
    : NamedCall(std::move(own_name), Topic::of({op, Form::discard})) {}
NamedCall::NamedCall(Call call) : NamedCall(name_of(call), Topic::of(call)) {}
NamedCall::NamedCall(Op op) : NamedCall(Call{op, Form::discard}) {}

Check& Registration::add(const std::string& subject, const NamedCall& call, const TypeModel& type,
                         const std::string& variant,
                         std::function<Result(const Effort&, Random&)> run) const {
  Check& check = catalog->emplace_back();
  check.spec = {
      site.space->name(), "call_sites", planted_subject != nullptr ? planted_subject : subject,
      call.name,          type.name,    variant,
      call.topic};
  check.run = std::move(run);
  return check;
}

}  // namespace atomicheck::detail::call_sites
