import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { PageError } from "../../protocol/messages";
import { reportErrors } from "../commands/guards";

/** Shows the bundle `name` from dist/, and hands its messages to `receive`. Nothing else may load or run. */
export function loadPage(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  name: string,
  receive: (message: unknown) => unknown,
): void {
  webview.onDidReceiveMessage((message: unknown) =>
    reportErrors(`In the ${name}`, () => {
      const thrown = PageError.safeParse(message).data;
      if (thrown) throw Object.assign(new Error(thrown.message), { stack: thrown.stack });
      return receive(message);
    }),
  );
  const assets = vscode.Uri.joinPath(extensionUri, "dist");
  const nonce = randomUUID();
  const asset = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource} 'nonce-${nonce}'; font-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [assets] };
  // Without `crossorigin`, the browser would hide the script's errors from the page.
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${nonce}">
    <title>ACE Playbook</title>
    <link rel="stylesheet" href="${asset(`${name}.css`)}">
  </head>
  <body><script nonce="${nonce}" crossorigin src="${asset(`${name}.js`)}"></script></body>
</html>`;
}
