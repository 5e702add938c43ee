import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "**/.venv/"] },
  js.configs.recommended,
  { files: ["crates/pictures/src/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
