// The mocha suite that runs inside VS Code, on the desktop and under code-server.
import assert from "node:assert/strict";
import { readFileSync, realpathSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import Mocha from "mocha";
import * as vscode from "vscode";
import { diskDocuments } from "../../src/app/project/documents";
import { Project } from "../../src/app/project/project";
import { findInstructionFile } from "../../src/app/project/instruction-file";
import { propose, region } from "../support/playbooks";

const execute = vscode.commands.executeCommand;

async function eventually(check) {
  for (let tries = 0; ; tries++) {
    try {
      return await check();
    } catch (error) {
      if (tries === 200) throw error;
      await sleep(50);
    }
  }
}

function defineTests() {
  let document, project;
  const onDisk = () => readFileSync(project.file.path, "utf8");
  const pending = async () => (await project.readState()).pending.map(({ content }) => content);

  async function type(text) {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
    await vscode.workspace.applyEdit(edit);
  }
  async function hoverText(line) {
    const hovers = await execute("vscode.executeHoverProvider", document.uri, new vscode.Position(line, 3));
    return hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join("\n");
  }

  before(async () => {
    const root = realpathSync(vscode.workspace.workspaceFolders[0].uri.fsPath);
    assert.notEqual(homedir(), userInfo().homedir, "The suite must run with a scratch home.");
    project = new Project(root, await findInstructionFile(root), diskDocuments);
    document = await vscode.workspace.openTextDocument(project.file.path);
  });
  beforeEach(() => vscode.window.showTextDocument(document));
  afterEach(() => execute("workbench.action.files.revert"));

  it("activates on its own, and registers every command that it contributes", async () => {
    const extension = vscode.extensions.getExtension("ace-playbook.ace-playbook");
    await eventually(() => assert.ok(extension.isActive));
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      extension.packageJSON.contributes.commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it("accepts through the editor, past the user's formatters, and Undo makes the proposal pending again", async () => {
    const original = onDisk();
    await propose(project, ["First rule."]);
    await execute("ace.acceptAll");
    assert.ok(onDisk().startsWith(original) && onDisk().includes(":: First rule.\r\n"), JSON.stringify(onDisk()));
    assert.deepEqual([document.isDirty, await pending()], [false, []]);

    await vscode.window.showTextDocument(document);
    await execute("undo");
    await execute("workbench.action.files.saveWithoutFormatting");
    assert.deepEqual([onDisk(), await pending()], [original, ["First rule."]]);
  });

  it("keeps unsaved edits, and does not save them", async () => {
    const original = onDisk();
    await propose(project, ["Second rule."]);
    await type("Typed, not saved.\n");
    await execute("ace.acceptAll");
    assert.match(document.getText(), /^Typed, not saved\.[^]*Second rule/);
    assert.deepEqual([document.isDirty, onDisk()], [true, original]);
  });

  it("hovers follow typing", async () => {
    await type(region("[err-00050] helpful=1 harmful=0 :: A.", "[err-00051] helpful=7 harmful=2 :: B."));
    assert.match(await hoverText(1), /1 helpful · 0 harmful · rank 2 of 2/);
    await type(region("[err-00050] helpful=9 harmful=0 :: A."));
    assert.match(await hoverText(1), /9 helpful · 0 harmful · rank 1 of 1/);
    assert.doesNotMatch(await hoverText(0), /helpful/);
  });

  it("folds and outlines the playbook", async () => {
    await type(`Own.\n${region("## OTHERS", "[misc-00070] helpful=1 harmful=0 :: Outlined.")}`);
    const flat = (symbols) => symbols.flatMap((symbol) => [symbol, ...flat(symbol.children ?? [])]);
    const symbols = flat(await execute("vscode.executeDocumentSymbolProvider", document.uri));
    assert.equal(symbols.find(({ name }) => name === "Outlined.").detail, "misc-00070 ▲1 ▼0");
    assert.ok(
      (await execute("vscode.executeFoldingRangeProvider", document.uri)).some(
        ({ start, end }) => start === 1 && end === 4,
      ),
    );
  });

  it("reports duplicate ids, with a fix", async () => {
    const ours = () => vscode.languages.getDiagnostics(document.uri).filter(({ source }) => source === "ACE");
    await type(region("[err-00060] A.", "[err-00060] B.", "[err-00060] C."));
    await eventually(() =>
      assert.deepEqual(
        ours().map(({ range }) => range.start.line),
        [2, 3],
      ),
    );
    const fix = await eventually(async () => {
      const actions = await execute("vscode.executeCodeActionProvider", document.uri, ours()[0].range);
      return actions.find(({ title }) => title.includes("new ids")) ?? assert.fail("No fix yet");
    });
    await execute(fix.command.command, ...(fix.command.arguments ?? []));
    assert.deepEqual(document.getText().match(/err-\d+/g), ["err-00060", "err-00061", "err-00062"]);
    await eventually(() => assert.deepEqual(ours(), []));
  });
}

export function run() {
  const mocha = new Mocha({ timeout: 60_000, failZero: true });
  mocha.suite.emit("pre-require", globalThis, "suite", mocha);
  defineTests();
  return new Promise((resolve, reject) => {
    const failures = [];
    const runner = mocha.run((count) =>
      count > 0 ? reject(new Error(failures.join("\n\n") || "No test ran")) : resolve(),
    );
    runner.on("fail", (test, error) => failures.push(`${test.title}: ${error.stack}`));
  });
}
