// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Text from results files must never be parsed as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({ property })),
      ],
    },
  },
  {
    // These are joined into one script. tsc sees them together, and finds undefined names.
    files: ["gate/report/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    // The tests also hold functions that run in the page.
    files: ["unit_test/**/*.mjs"],
    languageOptions: {
      globals: Object.fromEntries(["URL", "addEventListener", "document", "getComputedStyle", "history", "innerHeight",
        "innerWidth", "location", "navigator", "requestAnimationFrame", "scrollY"].map((name) => [name, "readonly"])),
    },
    rules: { "no-restricted-properties": "off" },
  },
];
