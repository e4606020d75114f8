// Bundles the extension, the command line and the webview into dist/.
import { chmod, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { build, transform, type BuildOptions, type Metafile, type Plugin } from "esbuild";
import { thinSourceMaps } from "./line-maps";

const shared = {
  bundle: true,
  // A profile is unreadable without names.
  minify: !process.env.ACE_PROFILE,
  metafile: true,
  sourcemap: "external",
  sourcesContent: false,
  outdir: "dist",
  logLevel: "warning",
} as const satisfies BuildOptions;
const forNode = {
  ...shared,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
} satisfies BuildOptions;

async function licenceOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8")) as Record<
    string,
    string
  >;
  const files = (await readdir(folder)).filter((file) => /^licen[cs]e/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), "utf8")));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/**
 * esbuild makes a chunk for each set of importers, and activation would pay for each file. With every late module
 * importing the extension, all that activation needs has the same importers, and so is one chunk.
 */
const oneChunkForActivation: Plugin = {
  name: "one-chunk-for-activation",
  setup(build) {
    build.onResolve({ filter: /^\./, namespace: "file" }, ({ kind, path, resolveDir, importer }) =>
      kind === "dynamic-import" && !importer.includes("node_modules")
        ? { path: relative(".", join(resolveDir, path)), namespace: "late" }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: `import "./src/extension"; export * from ${JSON.stringify(resolve(path))};`,
      resolveDir: process.cwd(),
    }));
  },
};

/** In chunks, so that activation reads only what it needs. esbuild splits only ES modules, and VS Code loads CommonJS. */
async function buildExtension(): Promise<{ metafile: Metafile }> {
  const entryPoints = { extension: "src/extension.ts" };
  const result = await build({
    ...forNode,
    entryPoints,
    external: ["vscode"],
    format: "esm",
    splitting: true,
    plugins: [oneChunkForActivation],
    chunkNames: "part-[hash]",
    // The second step carries an inline map on.
    sourcemap: "inline",
    write: false,
  });
  await mkdir("dist", { recursive: true });
  for (const { path, text } of result.outputFiles) {
    const { code, map } = await transform(text, {
      format: "cjs",
      minify: shared.minify,
      sourcemap: "external",
      supported: { "dynamic-import": false },
    });
    await Promise.all([writeFile(path, code), writeFile(`${path}.map`, map)]);
  }
  return result;
}

await rm("dist", { recursive: true, force: true });
const results = await Promise.all([
  buildExtension(),
  build({
    ...forNode,
    entryPoints: {
      cli: "src/cli/main.ts",
      janitor: "src/sandbox/janitor.ts",
      "task-parser": "src/tasks/parse-worker.ts",
    },
    banner: { js: "#!/usr/bin/env node" },
  }),
  build({
    ...shared,
    entryPoints: { sidebar: "webview/sidebar/sidebar.tsx", report: "webview/report/report.tsx" },
    target: "chrome120",
    banner: { js: 'performance.mark("loaded");' },
    loader: { ".ttf": "file" },
    alias: { react: "preact/compat", "react-dom": "preact/compat" },
  }),
]);
await thinSourceMaps("dist");
await chmod("dist/cli.js", 0o755);

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const licences = await Promise.all([...packages].sort().map(licenceOf));
await writeFile("dist/THIRD_PARTY_NOTICES.txt", licences.join(`\n\n${"-".repeat(80)}\n\n`));
