import { remit } from './sample.mjs';

const STOPS = [
  { say: 'Who owns what:', args: ['who', 'src/cart/cart.js', 'src/checkout/checkout.js', 'docs/progress.md'] },
  { say: 'Two agents are at work:', args: ['status'] },
  {
    say: "The search agent asks to write the cart agent's file, and is refused:",
    args: ['check', 'src/cart/cart.js', '--task', 'search'],
    status: 1,
  },
  {
    say: 'The cart agent delivers. Its check runs, and the package holds its own edit alone:',
    args: ['deliver', '--task', 'cart-model', '--summary', 'Add percentage discounts'],
  },
];

/** Shows owners, a refusal and a delivery package by running the built command in the sample. */
export function tour(folder) {
  for (const { say, args, status = 0 } of STOPS) {
    console.log(`\n${say}\n$ remit ${args.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
    const result = remit(folder, args, ['ignore', 'inherit', 'inherit']);
    if (result.status !== status) throw new Error(`remit ${args[0]} gave exit code ${result.status}, not ${status}.`);
  }
}
