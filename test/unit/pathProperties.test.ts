import assert from 'node:assert/strict';
import fc from 'fast-check';
import { braceExpand, Minimatch } from 'minimatch';
import { covers } from '../../src/base/paths/match';
import { findOverlap, liesWithin } from '../../src/base/paths/overlap';
import { PathIndex } from '../../src/base/paths/pathIndex';
import { literalPattern, normalizePattern, patternProblem, plainNames } from '../../src/base/paths/patterns';
import { PrefixIndex } from '../../src/base/paths/prefixIndex';

const exact = { ignoreCase: false };
const anyCase = fc.record({ ignoreCase: fc.boolean() });

const check = (numRuns, property) =>
  fc.assert(property, {
    seed: Number(process.env.REMIT_SEED ?? 1),
    numRuns: numRuns * Number(process.env.REMIT_RUNS ?? 1),
  });

const joined = (parts, maxLength, separator = '') =>
  fc.array(parts, { minLength: 1, maxLength }).map((items) => items.join(separator));

const patternOf = (segment) =>
  fc.tuple(joined(segment, 3, '/'), fc.constantFrom('', '', '/')).map((parts) => parts.join(''));

const listOf = (pattern) =>
  fc
    .tuple(fc.array(pattern, { minLength: 1, maxLength: 2 }), fc.array(pattern, { maxLength: 2 }))
    .map(([included, excluded]) => [...excluded.map((text) => `!${text}`), ...included]);

const pathsOf = (names, depth) =>
  depth === 0 ? [] : [...names, ...pathsOf(names, depth - 1).flatMap((path) => names.map((name) => `${path}/${name}`))];

/** Says in minimatch's terms what a list covers. */
function oracle(patterns, { ignoreCase }) {
  const matcher = (pattern) =>
    braceExpand(pattern)
      .flatMap((text) => {
        if (text.endsWith('/')) return `${text}**/*`;
        return /[*?[]/.test(text.split('/').at(-1)) ? text : [text, `${text}/**/*`];
      })
      .map((text) => new Minimatch(text, { dot: true, nocase: ignoreCase, noext: true }));
  const included = patterns.filter((text) => !text.startsWith('!')).flatMap(matcher);
  const excluded = patterns.filter((text) => text.startsWith('!')).flatMap((text) => matcher(text.slice(1)));
  return (path) => included.some((glob) => glob.match(path)) && !excluded.some((glob) => glob.match(path));
}

describe('path properties', () => {
  const pieces = fc.constantFrom('a', 'b', 'B', '.a', '*', '*', '?', 'a[ab]', 'b[!a]', '?[a-c]', '{a,b*}', '{a/b,?}');
  const list = listOf(patternOf(fc.oneof(joined(pieces, 2), fc.constantFrom('**', '*', 'a', 'b'))));
  const paths = pathsOf(['a', 'b', 'B', 'ab', 'bb', 'aab', '.a'], 3);

  it('covers what minimatch matches', () => {
    check(
      300,
      fc.property(list, anyCase, (patterns, options) => {
        assert.deepEqual(
          paths.filter((path) => covers(patterns, path, options)),
          paths.filter(oracle(patterns, options)),
        );
      }),
    );
  });

  it('finds in an index what a scan finds, and misses no overlap', () => {
    check(
      100,
      fc.property(fc.array(list, { maxLength: 8 }), list, anyCase, (lists, other, options) => {
        const entries = lists.map((patterns) => ({ patterns, value: patterns }));
        const [index, byPrefix] = [new PathIndex(entries, options), new PrefixIndex(entries, options)];
        for (const path of paths) {
          const scanned = lists.filter((patterns) => covers(patterns, path, options));
          assert.deepEqual([index.find(path), byPrefix.find(path)], [scanned, scanned]);
        }
        const overlaps = (patterns) => findOverlap(patterns, other, options);
        assert.deepEqual(index.near(other).filter(overlaps), lists.filter(overlaps));
      }),
    );
  });

  describe('against brute force', () => {
    // No name has an extension, so each may be a file or a folder, unless a pattern spells it as a folder.
    const small = fc.constantFrom('a', 'b', '*', '*', '?', 'a[ab]', 'b[!a]', '{a,b}');
    const list = listOf(patternOf(fc.oneof(joined(small, 2), fc.constantFrom('**', '*', 'a', 'b'))));
    const paths = [
      ...new Set([...pathsOf(['a', 'b', 'c', 'aa', 'ab', 'ba', 'bb', 'acb'], 3), ...pathsOf(['a', 'c'], 5)]),
    ];
    const filesFor = (...lists) => {
      const spelt = lists.flat().flatMap((text) => braceExpand(text.replace(/^!/, '')));
      return paths.filter((path) => !spelt.some((text) => text.startsWith(`${path}/`)));
    };

    it('finds every overlap, with a witness that both sides cover', () => {
      check(
        600,
        fc.property(list, list, fc.oneof(fc.constant([]), list), (a, b, except) => {
          const meets = (path) => covers(a, path, exact) && covers(b, path, exact) && !covers(except, path, exact);
          const found = findOverlap(a, b, { ...exact, except });
          if (found) assert.ok(meets(found.witness) && !found.undecided, found.witness);
          else assert.equal(filesFor(a, b, except).find(meets), undefined);
          assert.equal(findOverlap(b, a, { ...exact, except }) === undefined, found === undefined);
        }),
      );
    });

    it('lies within exactly when no path escapes', () => {
      check(
        600,
        fc.property(list, list, (inner, outer) => {
          const escapes = (path) => covers(inner, path, exact) && !covers(outer, path, exact);
          if (liesWithin(inner, outer, exact)) assert.equal(filesFor(inner, outer).find(escapes), undefined);
          else assert.ok(escapes(findOverlap(inner, ['**'], { ...exact, except: outer })?.witness));
          assert.ok(liesWithin(inner, inner, exact));
        }),
      );
    });
  });

  describe('on any text', () => {
    const odd = fc.constantFrom(...'ab1-*?[]{},.!^\\#(~: \néΣİ😀', '\u0301', '..', '**', '0-9', '[*]', '{a,b}');
    const text = fc.oneof(joined(fc.oneof(odd, odd, fc.constant('/')), 12), fc.string({ unit: 'binary' }));
    const name = joined(odd, 6).filter((value) => value !== '.' && value !== '..');

    it('normalizes once and for all, and answers without throwing', () => {
      check(
        1500,
        fc.property(text, text, anyCase, (a, b, options) => {
          assert.equal(normalizePattern(normalizePattern(a)), normalizePattern(a));
          assert.match(patternProblem(a) ?? '.', /\.$/);
          assert.ok(plainNames([a]).every((path) => path !== ''));
          const index = new PathIndex([{ patterns: [a], value: a }], options);
          const path = b.replace(/^\/+/, '');
          assert.equal(index.find(path).length === 1, covers([a], path, options));
          const witness = findOverlap([a], [b], options)?.witness;
          if (witness) assert.ok(covers([a], witness, options) && covers([b], witness, options), witness);
        }),
      );
    });

    it('writes a valid pattern for any real path', () => {
      check(
        1500,
        fc.property(joined(name, 3, '/'), anyCase, (path, options) => {
          const pattern = literalPattern(path);
          assert.equal(patternProblem(pattern), undefined);
          assert.equal(normalizePattern(pattern), pattern);
          assert.ok(covers([pattern], path, options), pattern);
          assert.ok(!covers([pattern], 'other', options), pattern);
        }),
      );
    });
  });
});
