import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "fuzz"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "scripts/**"], languageOptions: { globals: globals.node } },
];
