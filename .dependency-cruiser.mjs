// The layers of docs/architecture.md: each folder, and the others that it may import.
const CORE = ["base", "secrets", "playbook", "engine"];
const BELOW_APP = [...CORE, "tasks", "transcripts", "agents", "sandbox", "git", "models", "store", "protocol"];
const MAY_IMPORT = {
  base: [],
  protocol: [],
  secrets: ["base"],
  playbook: ["base", "secrets"],
  engine: CORE,
  tasks: CORE,
  transcripts: CORE,
  git: CORE,
  models: CORE,
  store: [...CORE, "git"],
  agents: [...CORE, "git", "transcripts", "sandbox"],
  sandbox: [...CORE, "git", "transcripts", "agents"],
  app: BELOW_APP,
  cli: ["app", ...BELOW_APP],
  vscode: ["app", ...BELOW_APP],
};

// Activation reads what agents load, and must not get their readers and launchers with it.
const PROFILES = "^src/agents/(profiles?|[a-z]+/profile)\\.ts$";

const rule = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
      rule(
        `${folder}-layer`,
        { path: `^src/${folder}/` },
        { path: "^(src|webview)/", pathNot: `^src/(${[folder, ...allowed].join("|")})/` },
      ),
    ),
    rule(
      "app-through-its-facade",
      { path: "^src/(vscode/|cli/|extension\\.ts)" },
      { path: "^src/app/", pathNot: "^src/app/index\\.ts$" },
    ),
    rule("webview-layer", { path: "^webview/" }, { path: "^src/", pathNot: "^src/protocol/" }),
    rule("no-cycles", {}, { circular: true }),
    rule("vscode-in-its-front-end", { pathNot: "^src/(vscode/|extension\\.ts)" }, { path: "^vscode$|@types/vscode" }),
    rule(
      "core-does-no-io",
      { path: "^src/(secrets|playbook|engine)/" },
      { path: "^(node:)?(fs|net|https?|child_process|os)(/|$)|^src/base/(text-file|json-lines)" },
    ),
    rule(
      "profiles-stay-light",
      { path: `${PROFILES}|^src/agents/homes` },
      { path: "^(src|node_modules)/", pathNot: PROFILES },
    ),
    rule("toolkit-in-one-module", { pathNot: "^webview/shared/toolkit\\.ts$" }, { path: "webview-ui-toolkit" }),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: "node_modules" },
};
