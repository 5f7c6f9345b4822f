// Calls from the worker, which blocks, to the main thread, which may take its time.
import {receiveMessageOnPort, type MessagePort} from 'node:worker_threads';

type Functions = Record<string, (...args: never[]) => unknown>;
type Reply = {value?: unknown; error?: unknown};

/** The worker's end. */
export interface Line {
  port: MessagePort;
  flag: Int32Array;
}

export type Ask<Answers extends Functions> = <Name extends keyof Answers>(
  name: Name,
  ...args: Parameters<Answers[Name]>
) => Awaited<ReturnType<Answers[Name]>>;

/** Returns the flag for the other end's line. */
export function answerOn(port: MessagePort, answers: Functions): Int32Array {
  const flag = new Int32Array(new SharedArrayBuffer(4));
  port.on('message', async ([name, args]: [string, never[]]) => {
    try {
      port.postMessage({value: await answers[name]?.(...args)} satisfies Reply);
    } catch (error) {
      port.postMessage({error} satisfies Reply);
    }
    Atomics.store(flag, 0, 1);
    Atomics.notify(flag, 0);
  });
  return flag;
}

export function askOn<Answers extends Functions>({port, flag}: Line): Ask<Answers> {
  return (name, ...args) => {
    Atomics.store(flag, 0, 0);
    port.postMessage([name, args]);
    // The call that wakes it may be the last answer's, come late.
    while (Atomics.load(flag, 0) === 0) Atomics.wait(flag, 0, 0);
    const reply = receiveMessageOnPort(port)?.message as Reply;
    if ('error' in reply) throw reply.error;
    return reply.value as never;
  };
}
