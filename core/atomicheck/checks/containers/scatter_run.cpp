// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/scatter_run.hpp"

#include <algorithm>
#include <cmath>

namespace atomicheck::detail::containers {
namespace {

constexpr int scatter_guard = 8;

char letter_of(int view) { return view == 0 ? 'a' : 'b'; }
const char* instance_argument(bool on_instance) { return on_instance ? "space, " : ""; }

const char* spelled_access(bool forces_atomic) {
  return forces_atomic ? "s.access<ScatterAtomic>()(" : "s.access()(";
}

std::string spelled_update(ScatterOperation operation, ScatterForm form, const std::string& cell,
                           const std::string& value) {
  const bool is_sum = operation == ScatterOperation::sum;
  switch (form) {
    case ScatterForm::update: return text(cell, ".update(", value, ')');
    case ScatterForm::compound: return text(cell, is_sum ? " += " : " *= ", value);
    case ScatterForm::inverse: return text(cell, is_sum ? " -= " : " /= ", value);
    case ScatterForm::pre_increment: return "++" + cell;
    case ScatterForm::post_increment: return cell + "++";
    case ScatterForm::pre_decrement: return "--" + cell;
    default: return cell + "--";
  }
}

// What `form` combines into a cell.
Number effect_of(ScatterOperation operation, ScatterForm form, Number operand) {
  if (form >= ScatterForm::pre_decrement) return -1;
  if (form >= ScatterForm::pre_increment) return 1;
  if (form != ScatterForm::inverse) return operand;
  return operation == ScatterOperation::sum ? -operand : std::conj(operand) / std::norm(operand);
}

}  // namespace

ScatterRun::ScatterRun(ScatterFixture& fixture, ScatterDefect defect, int room, int padding)
    : fixture_(fixture),
      kind_(fixture.kind),
      scalar_(traits_of(fixture.kind.scalar)),
      defect_(defect),
      room_(room),
      padding_(padding),
      driver_(fixture.make()),
      memory_(2 * room + 3 * scatter_guard) {
  // No identity and no zero, so that a stray reset shows, and a product forgets nothing.
  constexpr std::array pattern{3, -5, 7, -2, 6, -7, 2};
  std::vector<std::byte> bytes(memory_.size() * scalar_.size);
  for (std::size_t cell = 0; cell < memory_.size(); ++cell) {
    memory_[cell] = pattern.at(cell % pattern.size());
    scalar_.store(&bytes[cell * scalar_.size], memory_[cell]);
  }
  fixture_.cells.upload(bytes);
  transcript.expect(driver_->is_allocated(), false, "is_allocated() of a default ScatterView");
}

void ScatterRun::wrap(int view, const Extents& extents, ScatterWrap how) {
  extents_ = extents;
  declare(text(instance_argument(how == ScatterWrap::on_instance), letter_of(view)));
  if (how >= ScatterWrap::by_tags) transcript.call("// made by create_scatter_view, with tags");
  driver_->wrap(target(view), how);
  aliased_ = kind_.duplicated ? std::nullopt : std::optional(view);
  own_.assign(size(), identity_of(kind_.operation));
}

void ScatterRun::allocate(const Extents& extents, bool on_instance) {
  extents_ = extents;
  declare(
      text(on_instance ? "view_alloc(space, \"s\"), " : "\"s\", ", listed(extents, kind_.rank)));
  driver_->allocate(extents, on_instance);
  aliased_.reset();
  own_.assign(size(), kind_.duplicated ? identity_of(kind_.operation) : fresh_value());
}

void ScatterRun::update(Random& random, int count, ScatterForm form, bool forces_atomic,
                        Launch wanted) {
  constexpr int shown_updates = 3;
  std::vector<ScatterUpdate> updates;
  std::string calls;
  for (int item = 0; item < count; ++item) {
    const int place = random.below(size());
    const Extents index = index_of(place);
    const Number operand = draw_operand(random, item < 3, form == ScatterForm::inverse);
    updates.push_back({{index[0], index[1], index[2]},
                       static_cast<float>(operand.real()),
                       static_cast<float>(operand.imag())});
    held(place) = combine(kind_.operation, held(place), effect_of(kind_.operation, form, operand));
    if (item >= shown_updates) continue;
    const std::string cell = text(spelled_access(forces_atomic), listed(index, kind_.rank), ')');
    calls += spelled_update(kind_.operation, form, cell, shown(operand)) + "; ";
  }
  const bool races =
      wanted == Launch::in_parallel && (kind_.duplicated || kind_.atomic || forces_atomic);
  transcript.call(calls, "// ",
                  count > shown_updates ? text("and so on, ", count, " in all, ") : "",
                  races ? "in a kernel" : "in one iteration of a kernel");
  driver_->update({fixture_.updates.upload(updates), count, form, forces_atomic},
                  races ? Launch::in_parallel : Launch::in_order);
}

void ScatterRun::reset_cell(int place, bool forces_atomic) {
  place %= size();
  const Extents index = index_of(place);
  transcript.call(spelled_access(forces_atomic), listed(index, kind_.rank), ").reset();");
  const ScatterUpdate* update = fixture_.updates.upload({{{index[0], index[1], index[2]}, 0, 0}});
  driver_->update({update, 1, ScatterForm::reset, forces_atomic}, Launch::in_order);
  held(place) = identity_of(kind_.operation);
}

void ScatterRun::contribute(int view, bool on_instance, bool as_member) {
  transcript.call(as_member ? "s.contribute_into(" : "contribute(", instance_argument(on_instance),
                  letter_of(view), as_member ? ");" : ", s);");
  driver_->contribute(target(view), on_instance, as_member);
  if (aliased_ == view || defect_ == ScatterDefect::contributes_nothing) return;
  for (int place = 0; place < size(); ++place) {
    Number& cell = memory_[address_of(view, place, defect_ == ScatterDefect::ignores_strides)];
    cell = combine(kind_.operation, cell, held(place));
  }
}

void ScatterRun::reset(bool on_instance) {
  transcript.call("s.reset(", on_instance ? "space" : "", ");");
  driver_->reset(on_instance);
  clear_model();
}

void ScatterRun::reset_except(int view, bool on_instance) {
  transcript.call("s.reset_except(", instance_argument(on_instance), letter_of(view), ");");
  driver_->reset_except(target(view), on_instance);
  if (aliased_ != view) clear_model();
}

void ScatterRun::resize(const Extents& extents, bool keeps_values, ScatterProperty property) {
  constexpr std::array properties{"(", "(WithoutInitializing, ",
                                  "(view_alloc(WithoutInitializing), "};
  transcript.call(keeps_values ? "resize" : "realloc",
                  properties.at(static_cast<std::size_t>(property)), "s, ",
                  listed(extents, kind_.rank), ");");
  driver_->resize(extents, keeps_values, property);
  std::vector<Number> resized(extents[0] * extents[1] * extents[2], fresh_value());
  for (int place = 0; keeps_values && place < size(); ++place) {
    const Extents index = index_of(place);
    if (std::equal(index.begin(), index.end(), extents.begin(), std::less()))
      resized[place_of(index.data(), extents)] = held(place);
  }
  own_ = std::move(resized);
  extents_ = extents;
  aliased_.reset();
}

void ScatterRun::convert() {
  transcript.call("{ ScatterView<..., Space::device_type, ...> t(s); s = {}; s = t; }");
  driver_->convert();
}

void ScatterRun::gather() {
  transcript.call("{ auto v = s.subview(); contribute(v, s); s.reset_except(v); }");
  transcript.expect(driver_->is_allocated(), true, "s.is_allocated()");
  const ScatterTarget subview = driver_->subview();
  transcript.expect(listed(subview.extents, kind_.rank), listed(extents_, kind_.rank),
                    "the shape of v");
  if (aliased_) {
    transcript.require(subview.data == target(*aliased_).data, "v is not the View that s wraps");
  }
  if (aliased_ || transcript.failed()) return;
  driver_->contribute(subview, false, false);
  driver_->reset_except(subview, false);
  const std::vector<Number> got = read(subview.data, size());
  for (int place = 0; place < size(); ++place) {
    if (got[place] == own_[place]) continue;
    transcript.expect(shown(got[place]), shown(own_[place]), "v(",
                      listed(index_of(place), kind_.rank), ')');
  }
}

void ScatterRun::compare_memory() {
  const std::vector<Number> got = read(fixture_.cells.data(), static_cast<int>(memory_.size()));
  const auto cell = std::mismatch(got.begin(), got.end(), memory_.begin()).first - got.begin();
  if (cell == std::ssize(got)) return;
  transcript.require(false, name_of_cell(static_cast<int>(cell)), " is ", shown(got[cell]),
                     ", expected ", shown(memory_[cell]));
}

bool ScatterRun::nears_limits() const {
  // Two such values can still be multiplied in an int, or added in a float.
  const double limit = kind_.operation == ScatterOperation::product ? 1 << 12 : 1 << 20;
  const auto is_extreme = [&](Number number) {
    const double size = std::max(std::abs(number.real()), std::abs(number.imag()));
    return size != 0 && std::isfinite(size) && (size > limit || size < 1 / limit);
  };
  return std::any_of(memory_.begin(), memory_.end(), is_extreme) ||
         std::any_of(own_.begin(), own_.end(), is_extreme);
}

Number ScatterRun::first_cell(int view) const { return read(target(view).data, 1).front(); }

int ScatterRun::place_of(const int* index, const Extents& extents) const {
  return kind_.layout_left ? index[0] + extents[0] * (index[1] + extents[1] * index[2])
                           : index[2] + extents[2] * (index[1] + extents[1] * index[0]);
}

Extents ScatterRun::index_of(int place) const {
  Extents index{};
  for (int step = 0; step < 3; ++step) {
    const int axis = kind_.layout_left ? step : 2 - step;
    index[axis] = place % extents_[axis];
    place /= extents_[axis];
  }
  return index;
}

int ScatterRun::start_of(int view) const { return scatter_guard + view * (room_ + scatter_guard); }

int ScatterRun::address_of(int view, int place, bool ignores_strides) const {
  const int contiguous = extents_[kind_.layout_left ? 0 : kind_.rank - 1];
  return start_of(view) + place + (ignores_strides ? 0 : place / contiguous * padding_);
}

std::string ScatterRun::name_of_cell(int address) const {
  const int view = address < start_of(1) ? 0 : 1;
  for (int place = 0; place < size(); ++place) {
    if (address_of(view, place) == address)
      return text(letter_of(view), '(', listed(index_of(place), kind_.rank), ')');
  }
  return text(letter_of(view), ".data()[", address - start_of(view), "], outside the View,");
}

ScatterTarget ScatterRun::target(int view) const {
  return {fixture_.cells.data() + start_of(view) * scalar_.size, extents_, padding_};
}

Number& ScatterRun::held(int place) {
  return aliased_ ? memory_[address_of(*aliased_, place)] : own_[place];
}

Number ScatterRun::fresh_value() const {
  return defect_ == ScatterDefect::starts_from_zero ? 0 : identity_of(kind_.operation);
}

// Only a few factors of a launch may change a product's magnitude.
Number ScatterRun::draw_operand(Random& random, bool may_scale, bool divides) const {
  if (kind_.operation != ScatterOperation::product) {
    const int limit = kind_.operation == ScatterOperation::sum ? 9 : 999;
    const int real = random.below(2 * limit + 1) - limit;
    return Number(real, scalar_.is_complex ? random.below(7) - 3 : 0);
  }
  if (may_scale && !(divides && scalar_.is_integer)) return random.one_in(2) ? 2 : -2;
  return scalar_.is_complex ? Number(0, random.one_in(2) ? 1 : -1) : Number(-1);
}

std::vector<Number> ScatterRun::read(const void* from, int count) const {
  std::vector<std::byte> bytes(count * scalar_.size);
  fixture_.site.download(bytes.data(), from, bytes.size());
  std::vector<Number> numbers(count);
  for (int cell = 0; cell < count; ++cell)
    numbers[cell] = scalar_.load(&bytes[cell * scalar_.size]);
  return numbers;
}

void ScatterRun::declare(const std::string& arguments) {
  constexpr std::array operations{"Sum", "Prod", "Min", "Max"};
  transcript.call("// a and b are Views of extents (", listed(extents_, kind_.rank),
                  ") whose data begins with ", shown(memory_[start_of(0)]), " and ",
                  shown(memory_[start_of(1)]),
                  padding_ == 0 ? ""
                                : text("; they are cut from Views that are ", padding_,
                                       kind_.layout_left ? " higher" : " wider"));
  transcript.call("auto s = ScatterView<", scalar_.spelling, std::string(kind_.rank, '*'),
                  kind_.layout_left ? ", LayoutLeft" : ", LayoutRight", ", Space, Scatter",
                  operations.at(static_cast<std::size_t>(kind_.operation)),
                  kind_.duplicated ? ", ScatterDuplicated" : ", ScatterNonDuplicated",
                  kind_.atomic ? ", ScatterAtomic>(" : ", ScatterNonAtomic>(", arguments, ");");
}

void ScatterRun::clear_model() {
  const bool ignores_strides = defect_ == ScatterDefect::ignores_strides;
  for (int place = 0; place < size(); ++place) {
    Number& cell = aliased_ ? memory_[address_of(*aliased_, place, ignores_strides)] : own_[place];
    cell = identity_of(kind_.operation);
  }
}

}  // namespace atomicheck::detail::containers
