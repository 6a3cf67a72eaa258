import { looksLikeName } from './glob';
import { comparable, type PathOptions } from './spelling';
import {
  ANY_NAME,
  type Character,
  codePoints,
  matchesCharacter,
  matchesName,
  matchesSequence,
  type Segment,
  type Sequence,
  STAR,
  type Wildcard,
} from './steps';

/** Thrown when a search has used up its steps. */
export class TooHard extends Error {}

/**
 * Looks for a path that matches some globs and avoids others. A glob is a small automaton over names, and a wildcard one
 * over characters, so the same walk of their product serves for both. All searches of one instance share its budget.
 */
export class Search {
  private stepsLeft = STEP_BUDGET;

  constructor(private readonly options: PathOptions) {}

  /** A path of the fewest names that matches all of `wanted` and none of `unwanted`. */
  path(wanted: readonly Sequence<Segment>[], unwanted: readonly Sequence<Segment>[]): string | undefined {
    const plain = this.plainPath(wanted);
    if (plain && !unwanted.some((steps) => matchesSequence(steps, plain, matchesName))) return plain.join('/');
    for (const { items, avoidsAll } of this.walk(wanted, unwanted, matchesName, (all, any) => this.names(all, any))) {
      if (avoidsAll) return items.join('/');
    }
    return undefined;
  }

  spend(steps: number): void {
    if ((this.stepsLeft -= steps) < 0) throw new TooHard();
  }

  /** The path that a walk would try first. Globs with one star at most line up in one way for each length, so need none. */
  private plainPath(wanted: readonly Sequence<Segment>[]): string[] | undefined {
    if (wanted.some((steps) => steps.indexOf(STAR) !== steps.lastIndexOf(STAR))) return undefined;
    const lengths = wanted.map((steps) => steps.length - Number(steps.includes(STAR)));
    const shortest = Math.max(...lengths);
    const longest = wanted.every((steps) => steps.includes(STAR)) ? 2 * shortest : shortest;
    for (let length = shortest; length <= longest; length++) {
      this.spend(length * wanted.length);
      const names: string[] = [];
      while (names.length < length) {
        const column = wanted.map((steps) => stepAt(steps, names.length, length));
        const [name] = column.includes(undefined) ? [] : this.names(column.filter(isTest), []);
        if (name === undefined) break;
        names.push(name);
      }
      if (names.length === length && wanted.every((steps) => matchesSequence(steps, names, matchesName))) return names;
    }
    return undefined;
  }

  /** Names that match all of `wanted`: the most natural first, then one for each best way of avoiding `unwanted`. */
  private *names(wanted: Segment[], unwanted: Segment[]): Generator<string> {
    const wildcards = wanted.filter((segment) => typeof segment !== 'string');
    const fits = (name: string) => !NOT_NAMES.includes(name) && wanted.every((segment) => matchesName(segment, name));
    if (wildcards.length < wanted.length) {
      yield* wanted.filter((segment) => typeof segment === 'string').filter(fits);
      return;
    }
    const avoidable = unwanted.filter((segment) => segment !== ANY_NAME);
    for (const name of this.candidates(wildcards, avoidable)) {
      this.spend(STATE_COST + avoidable.length);
      if (!fits(name) || comparable(name, this.options) !== name) continue;
      yield name;
      if (!avoidable.some((segment) => matchesName(segment, name))) return;
    }
  }

  private *candidates(wanted: Wildcard[], unwanted: Segment[]): Generator<string> {
    yield* wanted.map(({ text }) => text).filter(looksLikeName);
    yield* wanted.filter(({ text }) => !/[?[]/.test(text)).map(({ text }) => text.replace(/\*+/g, FILLER));
    yield FILLER;
    const spell = (segment: Segment) => (typeof segment === 'string' ? codePoints(segment) : segment.characters);
    const rivals = [...NOT_NAMES, ...new Set(unwanted)].map(spell);
    const choose = (all: Character[], any: Character[]) => this.characters(all, any);
    for (const { items } of this.walk(wanted.map(spell), rivals, matchesCharacter, choose)) {
      const name = items.map((code) => String.fromCodePoint(code)).join('');
      if (name.startsWith('.')) yield FILLER + name;
      yield name;
    }
  }

  /** Code points that match all of `wanted`, with one from each stretch that the given tests cannot tell apart. */
  private characters(wanted: Character[], unwanted: Character[]): number[] {
    const fits = (code: number) => wanted.every((character) => matchesCharacter(character, code));
    const exact = wanted.find((character) => typeof character === 'number');
    if (exact !== undefined) return [exact].filter(fits);
    const edges = [...wanted, ...unwanted].flatMap((character) =>
      typeof character === 'number' ? [character + 1] : character.ranges.flatMap(([low, high]) => [low, high + 1]),
    );
    this.spend(edges.length * 4);
    return [...new Set([...PREFERRED_CHARACTERS, ...edges, ...LAST_RESORT_CHARACTERS])].filter((code) => {
      if (code > 0x10ffff || !fits(code)) return false;
      const text = String.fromCodePoint(code);
      return text !== '/' && comparable(text, this.options) === text;
    });
  }

  /**
   * Yields, shortest first, runs of items that match all of `wanted`. A state is a position in each wanted sequence and
   * the set of positions that the unwanted ones have reached. One whose set holds that of an earlier state at the same
   * positions can do no better and is dropped, which keeps ordinary searches to a handful of states.
   */
  private *walk<Test, Item>(
    wanted: readonly Sequence<Test>[],
    unwanted: readonly Sequence<Test>[],
    matches: (test: Test, item: Item) => boolean,
    choose: (wanted: Test[], unwanted: Test[]) => Iterable<Item>,
  ): Generator<{ items: Item[]; avoidsAll: boolean }> {
    // The unwanted sequences lie end to end, each followed by undefined, so that a position is one number.
    const rivalSteps: (Test | typeof STAR | undefined)[] = [];
    const starts = unwanted.map((sequence) => rivalSteps.push(...sequence, undefined) - sequence.length - 1);
    this.spend(rivalSteps.length);
    const reach = (rivals: Set<number>, position: number) => {
      do rivals.add(position);
      while (rivalSteps[position++] === STAR);
      return rivals;
    };

    const queue: { at: number[]; rivals: Set<number>; items: Item[] }[] = [];
    const seen = new Map<string, number[][]>();
    const visit = (at: number[], rivals: Set<number>, items: Item[]) => {
      const key = at.join();
      const earlier = seen.get(key) ?? [];
      this.spend(STATE_COST + items.length + earlier.length * (1 + rivals.size));
      if (earlier.some((positions) => positions.every((position) => rivals.has(position)))) return;
      earlier.push([...rivals]);
      seen.set(key, earlier);
      queue.push({ at, rivals, items });
      at.forEach((position, i) => {
        if (wanted[i]?.[position] === STAR) visit(at.with(i, position + 1), rivals, items);
      });
    };

    visit(
      wanted.map(() => 0),
      starts.reduce(reach, new Set()),
      [],
    );
    for (const { at, rivals, items } of queue) {
      const steps = at.map((position, i) => wanted[i]?.[position]);
      const rivalTests = Array.from(rivals, (position) => rivalSteps[position]);
      if (steps.every((step) => step === undefined)) yield { items, avoidsAll: !rivalTests.includes(undefined) };
      if (steps.includes(undefined)) continue;
      const next = at.map((position, i) => (steps[i] === STAR ? position : position + 1));
      for (const item of choose(steps.filter(isTest), rivalTests.filter(isTest))) {
        this.spend(rivals.size * 4);
        const advanced = new Set<number>();
        for (const position of rivals) {
          const step = rivalSteps[position];
          if (step === STAR) reach(advanced, position);
          else if (step !== undefined && matches(step, item)) reach(advanced, position + 1);
        }
        visit(next, advanced, [...items, item]);
      }
    }
  }
}

/** A step is about one comparison of two globs. */
const STEP_BUDGET = 5_000_000;
const STATE_COST = 50;

const FILLER = 'example';
const NOT_NAMES = ['', '.', '..'];
const PREFERRED_CHARACTERS = codePoints('xa0');
/** The starts of the stretches that no test need mark: the first printable one, and the one after the capitals. */
const LAST_RESORT_CHARACTERS = codePoints(' [');

/** The step that the name at `index` meets in a path of `length` names. The glob has one star at most. */
function stepAt(steps: Sequence<Segment>, index: number, length: number): Segment | typeof STAR | undefined {
  const star = steps.indexOf(STAR);
  return star < 0 || index < star ? steps[index] : steps[Math.max(star, steps.length - length + index)];
}

function isTest<Test>(step: Test | typeof STAR | undefined): step is Test {
  return step !== STAR && step !== undefined;
}
