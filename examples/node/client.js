// A client of `midashi serve`, as in an Electron app's main process.
//
//   npm install
//   node client.js FILE [COMMAND...]     COMMAND is how to run midashi; default: midashi

import { spawn } from "node:child_process";
import { once } from "node:events";
import rpc from "vscode-jsonrpc/node.js";

const CANCELLED = -32800;

const [path, program = "midashi", ...programArguments] = process.argv.slice(2);
if (!path) {
  console.error("usage: node client.js FILE [COMMAND...]");
  process.exit(2);
}

const sidecar = spawn(program, [...programArguments, "serve"], {
  stdio: ["pipe", "pipe", "inherit"],
  windowsHide: true,
});
await once(sidecar, "spawn");
const exited = once(sidecar, "exit");
const connection = rpc.createMessageConnection(sidecar.stdout, sidecar.stdin);
connection.onClose(() => connection.dispose()); // rejects what is pending, should the sidecar die
connection.listen();

// A document's text must not steer the terminal.
const plain = (text) => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");

async function streamHeadings(document) {
  const token = `outline-${document}`;
  const listener = connection.onProgress(new rpc.ProgressType(), token, (part) => {
    for (const heading of part.headings) console.log(`H${heading.level} ${plain(heading.title)}`);
  });
  try {
    const outline = await connection.sendRequest("headings", { document, partialResultToken: token });
    console.log(`${outline.headings.length} headings, ${outline.complete ? "complete" : "incomplete"}`);
  } finally {
    listener.dispose();
  }
}

async function askAndCancel(document) {
  const source = new rpc.CancellationTokenSource();
  const request = connection.sendRequest("sections", { document }, source.token);
  source.cancel();
  try {
    console.log(`${(await request).sections.length} sections came before the cancellation`);
  } catch (error) {
    if (error.code !== CANCELLED) throw error;
    console.log("sections cancelled");
  }
}

try {
  const password = process.env.MIDASHI_PASSWORD ?? null;
  const { document, format } = await connection.sendRequest("open", { path, password });
  console.log(`opened a ${format}`);
  await askAndCancel(document);
  await streamHeadings(document);
  await connection.sendRequest("close", { document });
  console.log("closed");
} catch (error) {
  console.error(plain(`${error.message} [${error.data?.code ?? error.code}]`));
  process.exitCode = 1;
} finally {
  sidecar.stdin.end();
  console.log(`the sidecar exited with ${(await exited)[0]}`);
}
