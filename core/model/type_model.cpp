#include "type_model.hpp"

#include <bit>
#include <cstring>
#include <iomanip>
#include <sstream>

namespace atomicheck::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "lanes are copied low byte first");

std::string decimal(WidestUnsigned number) {
  const std::string digit(1, static_cast<char>('0' + number % 10));
  return number < 10 ? digit : decimal(number / 10) + digit;
}

std::string lane_text(const TypeModel& type, const Value& value, int index) {
  if (type.lane.is_real) {
    std::ostringstream out;
    const int digits_to_round_trip = 2 + type.lane.digits * 30103 / 100000;
    out << std::setprecision(digits_to_round_trip) << type.real(value, index);
    return out.str();
  }
  const WidestUnsigned number = type.integer(value, index);
  const bool negative = type.lane.is_signed && static_cast<WidestSigned>(number) < 0;
  return negative ? std::string(1, '-').append(decimal(-number)) : decimal(number);
}

std::string lane_bits(const TypeModel& type, const Value& value, int index) {
  std::ostringstream out;
  out << "0x" << std::hex << std::setfill('0');
  for (int byte = (index + 1) * type.lane.size - 1; byte >= index * type.lane.size; --byte) {
    if (type.is_value_byte(byte)) out << std::setw(2) << static_cast<int>(value.bytes[byte]);
  }
  return out.str();
}

std::string join_lanes(const TypeModel& type, const Value& value, decltype(lane_text) lane) {
  std::string text = lane(type, value, 0);
  for (int index = 1; index < type.lanes; ++index) text += ", " + lane(type, value, index);
  return text;
}

}  // namespace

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
  std::memcpy(&number, &value.bytes[index * lane.size], lane.size);
  const int unused = int{sizeof number} * 8 - lane.bits();
  return lane.is_signed ? static_cast<WidestSigned>(number << unused) >> unused : number;
}

void TypeModel::set_integer(Value& value, int index, WidestUnsigned number) const {
  if (kind == Kind::boolean) number &= 1;
  std::memcpy(&value.bytes[index * lane.size], &number, lane.size);
}

long double TypeModel::real(const Value& value, int index) const {
  return lane.read_real(&value.bytes[index * lane.size]);
}

void TypeModel::set_real(Value& value, int index, long double number) const {
  lane.write_real(&value.bytes[index * lane.size], number);
}

bool TypeModel::compares_equal(const Value& a, const Value& b) const {
  if (!lane.is_real) return same(a, b);
  for (int index = 0; index < lanes; ++index) {
    if (real(a, index) != real(b, index)) return false;
  }
  return true;
}

std::string TypeModel::text(const Value& value) const {
  if (print != nullptr) return print(value);
  if (kind == Kind::pointer || kind == Kind::user) return lane_bits(*this, value, 0);
  const std::string joined = join_lanes(*this, value, lane_text);
  return lanes == 1 ? joined : "{" + joined + "}";
}

std::string TypeModel::text_with_bits(const Value& value) const {
  if (kind == Kind::user && print == nullptr) return text(value);
  return text(value) + " (" + join_lanes(*this, value, lane_bits) + ")";
}

}  // namespace atomicheck::detail
