// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/diagnosis/defect_notes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

namespace atomicheck::detail {
namespace {

const char* effect_of_symptom(const std::string& symptom) {
  if (symptom == "hang" || symptom == "never-sees-store") return "hangs";
  return symptom == "crash" || symptom == "load-writes" ? "crashes" : "wrong results";
}

DefectNote note_of(const std::vector<DefectText>& texts, const std::vector<const Entry*>& shown) {
  DefectNote note;
  note.example = *shown.front();
  note.text.id = note.example.result.defect;
  for (const DefectText& text : texts) {
    if (text.id == note.text.id) note.text = text;
  }
  Names effects;
  for (const Entry* entry : shown) {
    add_once(effects, effect_of_symptom(entry->result.symptom));
    add_once(note.spaces, entry->spec.space);
    add_once(note.types, entry->spec.type);
    add_once(note.operations, entry->spec.call);
    add_once(note.checks, entry->spec.id());
  }
  note.effect = listed(effects);
  return note;
}

}  // namespace

std::string DefectNote::reach() const {
  return effect + " from " + listed(operations, 6) + " on " +
         (text.types.empty() ? listed(types, 6) : text.types) + ", on " + listed(spaces);
}

std::vector<DefectNote> defect_notes(const std::vector<DefectText>& texts,
                                     const std::vector<Entry>& entries) {
  Names ids;
  std::map<std::string, std::vector<const Entry*>> shown;
  for (const Entry& entry : entries) {
    if (entry.result.outcome != Outcome::known_defect) continue;
    add_once(ids, entry.result.defect);
    shown[entry.result.defect].push_back(&entry);
  }
  std::vector<DefectNote> notes;
  for (const std::string& id : ids) notes.push_back(note_of(texts, shown[id]));
  return notes;
}

std::string beyond_the_lists(const std::string& kokkos_version) {
  // The lists were read against the sources up to here. Kokkos's work towards 5.3 is called 5.2.99.
  constexpr std::array last_covered{5, 2, 98};
  std::array<int, 3> version{};
  char dot = 0;
  std::istringstream(kokkos_version) >> version[0] >> dot >> version[1] >> dot >> version[2];
  if (version <= last_covered) return {};
  return "the lists of known defects do not cover Kokkos " + kokkos_version;
}

}  // namespace atomicheck::detail
