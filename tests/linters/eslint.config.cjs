"use strict";

const globals = { __dirname: "readonly", console: "readonly", process: "readonly" };

module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals } },
];
