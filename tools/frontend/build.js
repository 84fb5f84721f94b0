// Builds the bundle that the integration serves or, with --check, compares it with the source.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const BUNDLE = "../../custom_components/occupancy_ml/frontend/occupancy-ml.min.js";
const MOST_GZIPPED_BYTES = 100_000;

const { outputFiles } = await build({
  entryPoints: ["src/index.ts"],
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  legalComments: "eof",
  banner: { js: "// Built from tools/frontend. Icons: Material Design Icons, Apache-2.0." },
  write: false,
});
const built = outputFiles[0].text;
const gzipped = gzipSync(built).length;

function fail(message) {
  console.error(message);
  process.exit(1);
}

if (gzipped > MOST_GZIPPED_BYTES) fail(`The bundle is ${gzipped} bytes gzipped: too large.`);
if (!process.argv.includes("--check")) writeFileSync(BUNDLE, built);
if (readFileSync(BUNDLE, "utf8") !== built) fail("The bundle is out of date. Run ./dev build.");
console.log(`The bundle matches its source, at ${(gzipped / 1000).toFixed(1)} kB gzipped.`);
