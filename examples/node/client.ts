// Prints a file's headings through `midashi serve`, and then where a text stands in it.
//
//   npm install && npm run build     `midashi` must be on the PATH
//   node build/client.js FILE QUERY [COMMAND...]     COMMAND is how to run midashi; default: midashi

import { readFile } from "node:fs/promises";
import rpc from "vscode-jsonrpc/node.js";
import { CANCELLED, Sidecar } from "./sidecar.js";

const [path, query, ...command] = process.argv.slice(2);
if (!path || !query) {
  console.error("usage: node build/client.js FILE QUERY [COMMAND...]");
  process.exit(2);
}
const sidecar = await Sidecar.start(...command);

// A document's text must not steer the terminal.
const plain = (text: string) => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");

async function askAndCancel(document: number) {
  const source = new rpc.CancellationTokenSource();
  const request = sidecar.call("sections", { document }, source.token);
  source.cancel();
  try {
    console.log(`${(await request).sections.length} sections came before the cancellation`);
  } catch (error) {
    if (!(error instanceof rpc.ResponseError && error.code === CANCELLED)) throw error;
    console.log("sections cancelled");
  }
}

async function streamHeadings(document: number) {
  const outline = await sidecar.stream("headings", { document }, (part) => {
    for (const heading of part.headings) console.log(`H${heading.level} ${plain(heading.title)}`);
  });
  console.log(`${outline.headings.length} headings, ${outline.complete ? "complete" : "incomplete"}`);
}

async function find(document: number, query: string) {
  for (const hit of (await sidecar.call("search", { document, query })).hits) {
    if (hit.page_index === null) {
      console.log(`paragraph ${hit.paragraph_index}: ${plain(hit.excerpt)}`);
    } else {
      const [left, bottom] = hit.rects[0];
      console.log(`page ${hit.page_index + 1} at ${left.toFixed()}, ${bottom.toFixed()}: ${plain(hit.excerpt)}`);
    }
  }
}

try {
  console.log(`midashi ${(await sidecar.call("version", {})).version}`);
  // Bytes suit a download or an attachment. For a file on disk, `{ path }` saves the copy.
  const data = await readFile(path, "base64");
  const { document, format } = await sidecar.call("open", { data, password: process.env.MIDASHI_PASSWORD });
  console.log(`opened a ${format}`);
  await askAndCancel(document);
  await streamHeadings(document);
  await find(document, query);
  await sidecar.call("close", { document });
  console.log("closed");
} catch (error) {
  const code = error instanceof rpc.ResponseError ? ` [${error.data?.code ?? error.code}]` : "";
  console.error(plain(`${error}${code}`));
  process.exitCode = 1;
} finally {
  console.log(`the sidecar exited with ${await sidecar.stop()}`);
}
