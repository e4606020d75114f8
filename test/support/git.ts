import { spawnSync } from "node:child_process";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];

export function repository(root) {
  const git = (...args) => spawnSync("git", [...IDENTITY, ...args], { cwd: root, encoding: "utf8" });
  git("init", "-b", "main");
  return {
    git,
    commit: (message = "Change") => (
      git("add", "-A"),
      git("commit", "--allow-empty", "-m", message),
      git("rev-parse", "HEAD").stdout.trim()
    ),
  };
}
