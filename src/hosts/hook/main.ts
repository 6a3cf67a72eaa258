import fs from 'node:fs';
import type { AgentAnswer } from '../../agents/agentEvents';
import { PROBE } from '../../agents/commands';
import { AGENTS, senderOf } from '../../agents/list';
import type { AgentProfile } from '../../agents/profile';
import { errorCode, toRemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import { answerAgent } from '../../features/guard/agentHook';
import { eventName, readEvent } from './event';
import { parsePayload, type Payload } from './payload';

/** Answers one call of an agent's hook. It never fails, since some agents take an exit code for a refusal. */
export async function runHook(name: string): Promise<void> {
  const agent = AGENTS.find((known) => known === name);
  if (!agent) {
    print(2, oneLine(`Remit has no hook for "${name}", so nothing was checked. Choose from: ${AGENTS.join(', ')}.`));
    return;
  }
  const payload = await readStdin().then(parsePayload, () => undefined);
  const profile = senderOf(agent, payload);
  const answer = await answerTo(profile, payload);
  const reply = profile.reply(answer, payload && eventName(payload));
  if (answer.warning) print(2, answer.warning);
  if (reply) print(1, JSON.stringify(reply));
}

async function answerTo(profile: AgentProfile, payload: Payload | undefined): Promise<AgentAnswer> {
  if (!payload) return { warning: 'Remit checked nothing: the hook was not given a JSON object on standard input.' };
  try {
    const event = readEvent(profile, payload);
    if (event?.call.shell?.line === PROBE.line) return { refusal: PROBE.answer };
    return event ? await answerAgent(event, process.env) : {};
  } catch (error) {
    return { warning: oneLine(`Remit checked nothing: ${toRemitError(error).message}`) };
  }
}

/** Setting up Node's streams costs more than a whole verdict, so they serve only an input that would not wait. */
async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(1 << 16);
      const length = fs.readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    }
  } catch (error) {
    // Windows reports the end of a pipe as an error.
    if (errorCode(error) !== 'EOF') for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks);
}

function print(descriptor: 1 | 2, line: string): void {
  try {
    fs.writeSync(descriptor, `${line}\n`);
  } catch {
    // The agent has stopped listening.
  }
}
