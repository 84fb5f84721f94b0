import lit from "eslint-plugin-lit";
import typescript from "typescript-eslint";

export default typescript.config({
  files: ["src/**/*.ts"],
  extends: [typescript.configs.strictTypeChecked, lit.configs["flat/recommended"]],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    // Lit calls the listeners in a template with the element as `this`.
    "@typescript-eslint/unbound-method": "off",
    // Names come from users, and must stay text.
    "no-restricted-imports": ["error", { patterns: ["lit/directives/unsafe-*"] }],
    "no-restricted-properties": ["error", { property: "innerHTML" }],
  },
});
