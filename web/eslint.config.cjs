"use strict";

const typescript = require("typescript-eslint");

module.exports = typescript.config({
  files: ["src/**/*.{ts,tsx}"],
  extends: [require("@eslint/js").configs.recommended, typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { project: true } },
  rules: {
    eqeqeq: "error",
    // Agents, tasks and judges write what the page shows, so none of it may become markup.
    "no-restricted-syntax": [
      "error",
      {
        selector: ":matches(Identifier, JSXIdentifier)[name=/(inner|outer|Adjacent)HTML/i]",
        message: "Show it as text.",
      },
    ],
  },
});
