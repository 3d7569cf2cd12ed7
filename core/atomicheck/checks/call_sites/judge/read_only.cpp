// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A load takes a pointer to const, so it must work on a table in a read-only page.

#include <cstring>

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"
#include "atomicheck/engine/tripwire.hpp"

namespace atomicheck::detail::call_sites {
namespace {

Result check_read_only(const Site& site, const TypeModel& type) {
  Mismatches wrong("load-writes");
  // With 0, a compare-exchange of 0 for 0 writes even where a failing one does not.
  for (const int number : {5, 0}) {
    const Value content = value_of(type, number);
    Value loaded = value_of(type, 1);
    const Tripwire tripwire;
    std::memcpy(tripwire.page(), content.bytes(type.size), type.size);
    const bool is_written = tripwire.is_written_by([&] {
      site.on_host({tripwire.page(), loaded.writable(type.size)}, 0);
    });
    std::string complaint =
        difference("gave", type, content, loaded) +
        difference("left", type, content, Value::at(tripwire.page(), type.size));
    wrong.count(complaint.empty());
    if (is_written) complaint += "\nwrote to the page, which ends a program";
    if (!complaint.empty()) {
      wrong.add("a load of " + type.text(content) + " from a read-only page", complaint);
    }
  }
  return wrong.result();
}

}  // namespace

void add_read_only(const Registration& to, const char* subject, const TypeModel& type) {
  Check& check = to.add(subject, Op::load, type, "read_only",
                        [site = to.site, &type](const Effort& /*effort*/, Random& /*random*/) {
                          return check_read_only(site, type);
                        });
  check.may_crash = true;  // its signal would disturb an application or a debugger
  if (to.site.on_host == nullptr) check.skip_reason = "Kokkos has no read-only memory on a device";
}

}  // namespace atomicheck::detail::call_sites
