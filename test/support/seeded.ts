export const SEED = Number(process.env.REMIT_SEED ?? 1);
export const RUNS = Number(process.env.REMIT_RUNS ?? 1);
/** Set by `npm run soak`. */
export const SOAK = process.env.REMIT_TEST_SOAK === '1';

/** Gives a function that draws a whole number below its argument. */
export function dice(seed = SEED) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}
