export interface Arguments {
  readonly has: (...options: string[]) => boolean;
  readonly valuesOf: (...options: string[]) => string[];
  readonly operands: string[];
  /** Undefined where there is no `--`. */
  readonly afterDashes?: string[];
}

/** `takesValue` matches the options whose value is the next argument, which is then neither an option nor an operand. */
export function parseArguments(args: readonly string[], takesValue?: RegExp): Arguments {
  const options: [name: string, value?: string][] = [];
  const operands: string[] = [];
  let at = 0;
  for (let arg = args[at]; arg !== undefined && arg !== '--'; arg = args[++at]) {
    const [, long, given] = /^(--[^=]+)(?:=([^]*))?/.exec(arg) ?? [];
    if (long !== undefined) options.push([long, given ?? (takesValue?.test(long) ? args[++at] : undefined)]);
    else if (!/^-./.test(arg)) operands.push(arg);
    else {
      const letters = Array.from(arg.slice(1, 20), (letter) => `-${letter}`);
      const valued = letters.findIndex((letter) => takesValue?.test(letter));
      for (const [index, letter] of letters.slice(0, valued < 0 ? undefined : valued + 1).entries())
        options.push([letter, index === valued ? arg.slice(valued + 2) || args[++at] : undefined]);
    }
  }
  return {
    has: (...names) => options.some(([name]) => names.includes(name)),
    valuesOf: (...names) => options.flatMap(([name, value]) => (names.includes(name) ? (value ?? []) : [])),
    operands,
    afterDashes: at < args.length ? args.slice(at + 1) : undefined,
  };
}

export const allOperands = ({ operands, afterDashes = [] }: Arguments): string[] => [...operands, ...afterDashes];
