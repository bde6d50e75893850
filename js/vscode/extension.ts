import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration("emqxPolicy");
  const server = {
    command: settings.get<string>("path", "emqx-policy"),
    args: ["lsp", ...settings.get<string[]>("arguments", [])],
  };
  // Old revisions in a diff would be taken for further copies of their objects.
  const documentSelector = ["yaml", "hocon"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  const client = new LanguageClient("emqxPolicy", "emqx-policy", server, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
}
