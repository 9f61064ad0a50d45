// Lists what a script or a style sheet uses that a browser lacks, by MDN's compatibility data.

import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { ESLint } from "eslint";
import stylelint from "stylelint";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const mdn = createRequire(import.meta.url)("@mdn/browser-compat-data");

const queries = ({ chrome, ios }) => [`chrome ${chrome}`, `ios_saf ${ios}`];

function supported({ __compat: { support } }, { chrome, ios }) {
  const has = (statements, version) =>
    [statements].flat().some(({ version_added: added, version_removed, prefix, alternative_name, flags }) =>
      added && !(version_removed || prefix || alternative_name || flags) && parseFloat(added.replace("≤", "")) <= parseFloat(version));
  return has(support.chrome, chrome) && has(support.safari_ios, ios);
}

/**
 * MDN's web APIs and built-ins, as lists for ESLint's own rules. A linter cannot tell what a variable holds, so a
 * member of a page's elements, or of a built-in, is refused by its name, unless something that the browsers do have
 * goes by that name too.
 */
function lacking(browsers) {
  const [globals, properties, lacked, had] = [[], [], new Set(), new Set()];
  for (const [name, kind] of Object.entries({ ...mdn.api, ...mdn.javascript.builtins })) {
    if (!supported(kind, browsers)) globals.push(name);
    for (const [key, member] of Object.entries(kind)) {
      if (!member.__compat) continue;
      const property = key.replace(/_static$/, "").replace(/^(.*)_event$/, "on$1");
      if (supported(member, browsers)) {
        if (!key.endsWith("_static")) had.add(property);
      } else if (supported(kind, browsers) || name.startsWith("HTML")) {
        properties.push({ object: { Navigator: "navigator", Document: "document" }[name] ?? name, property });
        if (name === "Window") globals.push(property);
        if (/Element$|^(Node|Document|Array|String|Set|Map|Promise|Response|URL\w*|\w*Event)$/.test(name)) lacked.add(property);
      }
    }
  }
  return { globals, properties: [...properties, ...[...lacked].filter((name) => !had.has(name)).map((property) => ({ property }))] };
}

/** Each property's keywords, such as `anywhere` for `overflow-wrap`. The plugin knows only some of them. */
function lackingKeywords(browsers) {
  const lacked = (property) => Object.keys(property).filter((key) => /^[a-z-]+$/.test(key) && !supported(property[key], browsers));
  return Object.fromEntries(
    Object.entries(mdn.css.properties)
      .filter(([name, property]) => supported(property, browsers) && !browsers.allowed.includes(name))
      .map(([name, property]) => [name, lacked(property).map((keyword) => new RegExp(`(^|\\s)${keyword}($|[\\s(])`))]));
}

/** `browsers` is `{ chrome, ios, ecmaVersion, allowed }`. Gives a function from a file's name and text to its faults. */
export function linter(browsers) {
  const { globals, properties } = lacking(browsers);
  const refused = (name) => !browsers.allowed.includes(name);
  const eslint = new ESLint({
    useEslintrc: false,
    cwd: HERE,
    allowInlineConfig: false,
    overrideConfig: {
      parserOptions: { ecmaVersion: browsers.ecmaVersion, sourceType: browsers.sourceType ?? "module" },
      env: { es2024: true },
      plugins: ["ecmascript-compat"],
      rules: {
        "ecmascript-compat/compat": ["error", { overrideBrowserslist: queries(browsers) }],
        "no-restricted-globals": ["error", ...new Set(globals.filter(refused))],
        "no-restricted-properties": ["error", ...new Map(properties.filter(({ property }) => refused(property)).map((each) => [`${each.object}.${each.property}`, each])).values()],
      },
    },
  });
  const css = {
    plugins: ["stylelint-browser-compat"],
    rules: {
      "plugin/browser-compat": [true, { browserslist: queries(browsers), allow: { features: browsers.allowed, prefix: true } }],
      "declaration-property-value-disallowed-list": lackingKeywords(browsers),
      "max-nesting-depth": 0,
    },
  };
  return async (name, code) => {
    const faults = name.endsWith(".css")
      ? (await stylelint.lint({ code, config: css, configBasedir: HERE })).results[0].warnings
      : (await eslint.lintText(code))[0].messages;
    return faults.map(({ line, text, message }) => `${name}:${line}: ${text ?? message}`);
  };
}
