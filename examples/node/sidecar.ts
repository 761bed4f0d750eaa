// A typed connection to `midashi serve`, as in an Electron app's main process.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import rpc from "vscode-jsonrpc/node.js";
import type { Methods } from "./midashi.js";

export const CANCELLED = -32800;

type Streamed = { [M in keyof Methods]: Methods[M] extends { part: unknown } ? M : never }[keyof Methods];

export class Sidecar {
  private readonly connection: rpc.MessageConnection;
  private readonly exited: Promise<unknown[]>;
  private tokens = 0;

  static async start(program = "midashi", ...programArguments: string[]): Promise<Sidecar> {
    const child = spawn(program, [...programArguments, "serve"], {
      stdio: ["pipe", "pipe", "inherit"],
      windowsHide: true,
    });
    await once(child, "spawn");
    return new Sidecar(child);
  }

  private constructor(private readonly child: ChildProcessByStdio<Writable, Readable, null>) {
    this.exited = once(child, "exit");
    this.connection = rpc.createMessageConnection(child.stdout, child.stdin);
    this.connection.onClose(() => this.connection.dispose()); // rejects what is pending, should the sidecar die
    this.connection.listen();
  }

  call<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    cancel = rpc.CancellationToken.None,
  ): Promise<Methods[M]["result"]> {
    return this.connection.sendRequest(method, params, cancel);
  }

  /** Like `call`, but each part goes to `onPart` as soon as it is read. */
  async stream<M extends Streamed>(
    method: M,
    params: Methods[M]["params"],
    onPart: (part: Methods[M]["part"]) => void,
    cancel = rpc.CancellationToken.None,
  ): Promise<Methods[M]["result"]> {
    const partialResultToken = ++this.tokens;
    const parts = new rpc.ProgressType<Methods[M]["part"]>();
    const listener = this.connection.onProgress(parts, partialResultToken, onPart);
    try {
      return await this.call(method, { ...params, partialResultToken }, cancel);
    } finally {
      listener.dispose();
    }
  }

  /** Gives the sidecar's exit status. */
  async stop(): Promise<unknown> {
    this.child.stdin.end();
    return (await this.exited)[0];
  }
}
