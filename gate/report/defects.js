// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Known defects: what each means for a user, and the way to its checks.

/** @param {string} id */
const defectNamed = (id) => report.defects.find((defect) => defect.id === id);

/** @param {Defect} defect */
function defectCard(defect) {
  const isWebAddress = /^https?:\/\//.test(defect.link);
  return html("article", { class: "card defect" },
    html("h3", {}, link({ view: "checks", defect: defect.id }, defect.id), " ",
      defect.blocks && badge("fail", "blocks"), " ", defect.effect && badge("known-defect", defect.effect)),
    html("p", {}, defect.explanation || "Neither the results nor the gate's own list describe this defect."),
    definitions([
      ["Workaround", defect.workaround],
      ["Touches", defect.touches],
      ["Upstream", isWebAddress ? html("a", { href: defect.link, rel: "noreferrer" }, defect.link) : defect.link],
      ["Shows in", defect.checks === 0 ? "no check"
        : [link({ view: "checks", defect: defect.id, outcome: "known-defect" }, counted(defect.checks, "check")), " of ", ...runLinks(defect.runs)]],
      ["Gone in", defect.goneIn.length > 0 && runLinks(defect.goneIn)],
    ]));
}

function defectsSection() {
  const shown = report.defects.filter((defect) => defect.checks > 0).sort((a, b) => Number(b.blocks) - Number(a.blocks));
  return shown.length > 0 && section(`Known defects (${shown.length})`,
    "These faults of Kokkos are listed. They block only where the baseline held or the policy says so, but they can still affect an application.",
    paged(shown, 12, defectCard, "cards"));
}
