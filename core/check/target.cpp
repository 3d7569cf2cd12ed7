#include "target.hpp"

#include <algorithm>

namespace atomicheck::detail {
namespace {

void substitute(std::string& text, std::string_view marker, const std::string& replacement) {
  const std::size_t position = text.find(marker);
  if (position != std::string::npos) text.replace(position, marker.size(), replacement);
}

}  // namespace

std::string column_of(Call call) {
  if (call.form == Form::peek) return "read";
  switch (call.op) {
    case Op::lshift: return "shl";
    case Op::rshift: return "shr";
    case Op::inc_mod:
    case Op::dec_mod: return "wrap";
    case Op::load: return "ld";
    case Op::store:
    case Op::copy: return "st";
    case Op::exchange: return "xchg";
    case Op::compare_exchange: return "cas";
    default: return std::string(name_of(call.op));
  }
}

const Offer* Target::offer(Call call) const {
  const auto found = std::find_if(offers.begin(), offers.end(), [&](const Offer& candidate) {
    return candidate.call == call && candidate.skip_reason.empty();
  });
  return found == offers.end() ? nullptr : &*found;
}

int Target::threads() const { return std::min(thread_limit, space->usable_threads()); }

std::string Target::spell(const Move& move) const {
  // Races re-arm cells by exchange even where the subject has no spelling of its own for that.
  const Offer* own = offer(move.call);
  std::string text = (own != nullptr ? *own : function_offer(move.call, "atomic_")).spelling;
  substitute(text, "$1", type.text(move.operand));
  substitute(text, "$2", type.text(move.expected));
  return text;
}

Check Target::check(std::string family, const Offer& offer, const std::string& suffix) const {
  Check check;
  check.space = space->name();
  check.family = std::move(family);
  check.subject = subject;
  check.operation = offer.name;
  check.type = type.name;
  check.variant = variant.empty() || suffix.empty() ? variant + suffix : variant + '/' + suffix;
  check.column = column_of(offer.call);
  check.skip_reason = skip_reason.empty() ? offer.skip_reason : skip_reason;
  return check;
}

}  // namespace atomicheck::detail
