// Bundles the page into one HTML file, written as a C++ string literal.
// OUTPUT.licences gets the notices of the packages in it.
//   node bundle.cjs NODE_MODULES OUTPUT
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

const [modules, output] = process.argv.slice(2).map((it) => path.resolve(it));
const esbuild = require(path.join(modules, "esbuild"));

/** The notices that the bundled packages' licences ask for. */
function licences(inputs) {
  const packagesByText = new Map();
  const names = inputs.map((file) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1]);
  for (const name of [...new Set(names)].filter(Boolean).sort()) {
    const folder = path.join(modules, name);
    const file = fs.readdirSync(folder).find((it) => /^licen[cs]e/i.test(it));
    if (!file) throw new Error(`${name} is bundled, and has no licence file`);
    const text = fs.readFileSync(path.join(folder, file), "utf8").trim();
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), name]);
  }
  const notices = [...packagesByText].map(([text, all]) => `${all.join(", ")}\n\n${text}`);
  return notices.join("\n\n\n").replaceAll("--", "- -");
}

const { outputFiles, metafile } = esbuild.buildSync({
  absWorkingDir: __dirname,
  entryPoints: ["src/main.tsx"],
  nodePaths: [modules],
  // Not tsconfig.json, whose paths lead to type declarations.
  tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
  target: ["chrome123", "firefox120", "safari17.5"],
  bundle: true,
  minify: true,
  legalComments: "none",
  metafile: true,
  outdir: "unwritten",
  write: false,
});
const text = (ending) => outputFiles.find((file) => file.path.endsWith(ending)).text;
const used = Object.values(metafile.outputs).flatMap((it) => Object.keys(it.inputs));
const parts = {
  script: text(".js"),
  style: text(".css"),
  digest: createHash("sha256").update(text(".js")).digest("base64"),
  licences: licences(used),
};
const template = fs.readFileSync(path.join(__dirname, "page.html"), "utf8");
const page = template.replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
fs.writeFileSync(output, `R"proctor_page(${page})proctor_page"\n`);
fs.writeFileSync(`${output}.licences`, `${parts.licences}\n`);

const forMake = (file) => path.resolve(__dirname, file).replace(/[ #]/g, "\\$&");
const ours = Object.keys(metafile.inputs).filter((file) => file.startsWith("src/"));
fs.writeFileSync(`${output}.d`, `${forMake(output)}: ${ours.map(forMake).join(" ")}\n`);
