// The page has no packages of its own, so it borrows the TypeScript client's linter.
import js from "../../clients/typescript/node_modules/@eslint/js/src/index.js";
import globals from "../../clients/typescript/node_modules/globals/index.js";

export default [js.configs.recommended, { languageOptions: { globals: globals.browser } }];
