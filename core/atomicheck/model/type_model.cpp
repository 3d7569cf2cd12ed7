// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/model/type_model.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iomanip>
#include <sstream>

namespace atomicheck::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "components are copied low byte first");

std::string decimal(WidestUnsigned number) {
  const std::string digit(1, static_cast<char>('0' + number % 10));
  return number < 10 ? digit : decimal(number / 10) + digit;
}

std::string component_text(const TypeModel& type, const Value& value, int index) {
  if (type.component.is_real) {
    std::ostringstream out;
    const int digits_to_round_trip = 2 + type.component.digits * 30103 / 100000;
    out << std::setprecision(digits_to_round_trip) << type.real(value, index);
    return out.str();
  }
  const WidestUnsigned number = type.integer(value, index);
  const bool negative = type.component.is_signed && static_cast<WidestSigned>(number) < 0;
  return negative ? std::string(1, '-').append(decimal(-number)) : decimal(number);
}

std::string component_bits(const TypeModel& type, const Value& value, int index) {
  std::ostringstream out;
  out << "0x" << std::hex << std::setfill('0');
  for (int byte = (index + 1) * type.component.size - 1; byte >= index * type.component.size;
       --byte) {
    if (type.is_value_byte(byte))
      out << std::setw(2) << static_cast<int>(value.bytes(type.size)[byte]);
  }
  return out.str();
}

// In memory order, and grouped as the members most likely are. Padding is "..".
std::string bytes_text(const TypeModel& type, const Value& value) {
  const int group = std::clamp(type.alignment, 4, 8);
  std::ostringstream out;
  out << "bytes" << std::hex << std::setfill('0');
  for (int byte = 0; byte < type.size; ++byte) {
    out << (byte % group == 0 ? ' ' : '-');
    type.is_value_byte(byte) ? out << std::setw(2) << static_cast<int>(value.bytes(type.size)[byte])
                             : out << "..";
  }
  return out.str();
}

std::string sample_or_bytes_text(const TypeModel& type, const Value& value) {
  for (std::size_t i = 0; i < type.samples.size(); ++i) {
    if (type.same(value, type.samples[i])) return "samples[" + std::to_string(i) + ']';
  }
  return bytes_text(type, value);
}

std::string join_components(const TypeModel& type, const Value& value,
                            decltype(component_text) component) {
  std::string text = component(type, value, 0);
  for (int index = 1; index < type.components; ++index)
    text += ", " + component(type, value, index);
  return text;
}

}  // namespace

Effect<Value> TypeModel::effect(Call call, const Value& cell, const Value& operand,
                                const Value& expected) const {
  Value next;
  write_next(call.op, cell.bytes(size), operand.bytes(size), expected.bytes(size),
             next.writable(size));
  return effect_of_form(call.form, cell, next);
}

bool TypeModel::is_value_byte(int index) const {
  return ((value_bits.words[index / 8] >> (index % 8 * 8)) & 1) != 0;
}

bool TypeModel::has_padding() const {
  for (int byte = 0; byte < size; ++byte) {
    if (!is_value_byte(byte)) return true;
  }
  return false;
}

WidestUnsigned TypeModel::integer(const Value& value, int index) const {
  WidestUnsigned number = 0;
  std::memcpy(&number, &value.bytes(size)[index * component.size], component.size);
  const int unused = int{sizeof number} * 8 - component.bits();
  return component.is_signed ? static_cast<WidestSigned>(number << unused) >> unused : number;
}

void TypeModel::set_integer(Value& value, int index, WidestUnsigned number) const {
  if (kind == Kind::boolean) number &= 1;
  std::memcpy(&value.writable(size)[index * component.size], &number, component.size);
}

long double TypeModel::real(const Value& value, int index) const {
  return component.read_real(&value.bytes(size)[index * component.size]);
}

void TypeModel::set_real(Value& value, int index, long double number) const {
  component.write_real(&value.writable(size)[index * component.size], number);
}

bool TypeModel::compares_equal(const Value& a, const Value& b) const {
  if (!component.is_real) return same(a, b);
  for (int index = 0; index < components; ++index) {
    if (real(a, index) != real(b, index)) return false;
  }
  return true;
}

std::string TypeModel::text(const Value& value) const {
  if (print != nullptr) return print(value);
  if (kind == Kind::user) return sample_or_bytes_text(*this, value);
  if (kind == Kind::pointer) return component_bits(*this, value, 0);
  const std::string joined = join_components(*this, value, component_text);
  return components == 1 ? joined : "{" + joined + "}";
}

std::string TypeModel::text_with_bits(const Value& value) const {
  if (kind == Kind::user) {
    const std::string bytes = bytes_text(*this, value);
    return print == nullptr ? bytes : print(value) + " (" + bytes + ")";
  }
  return text(value) + " (" + join_components(*this, value, component_bits) + ")";
}

}  // namespace atomicheck::detail
