import js from "@eslint/js";
import globals from "globals";

const parsers = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  { ignores: ["**/*", "!**/", "!sim/report/html/assets/**/*.js", "!internal/playground/assets/*.js", "**/node_modules/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...parsers.map((property) => ({ property, message: "Build elements with el, so that users' text stays text." }))],
    },
  },
];
