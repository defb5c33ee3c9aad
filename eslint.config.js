import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "build-*/"] },
  js.configs.recommended,
  {
    rules: {
      curly: "error",
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["examples/**", "tests/engines/browser/**"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/engines/*"], languageOptions: { globals: globals.node } },
];
