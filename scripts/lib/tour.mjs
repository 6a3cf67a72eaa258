import { remit } from './sample.mjs';

const STOPS = [
  { say: 'Two agents have been at work:', args: ['status'] },
  { say: 'Both wrote in one file:', args: ['who', 'src/index.js', '--lines'] },
  { say: "One agent's lines are committed alone:", args: ['commit', '--session', 'codex-1', '-m', 'Search by author'] },
  { say: 'A task says beforehand who may write a file:', args: ['claim', 'cart-model', '--dirty', 'keep'] },
  { say: 'Another task may not write it:', args: ['check', 'src/cart/cart.js', '--task', 'search'], status: 1 },
  {
    say: 'The task is delivered. Its check runs, and the package holds its own edit alone:',
    args: ['deliver', '--task', 'cart-model', '--summary', 'Add percentage discounts'],
  },
];

/** Shows sessions, a refusal and a delivery package by running the built command in the sample. */
export function tour(folder) {
  for (const { say, args, status = 0 } of STOPS) {
    console.log(`\n${say}\n$ remit ${args.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
    const result = remit(folder, args, ['ignore', 'inherit', 'inherit']);
    if (result.status !== status) throw new Error(`remit ${args[0]} gave exit code ${result.status}, not ${status}.`);
  }
}
