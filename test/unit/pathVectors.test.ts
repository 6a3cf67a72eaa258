import assert from 'node:assert/strict';
import { covers } from '../../src/base/paths/match';
import { findOverlap } from '../../src/base/paths/overlap';
import { PathIndex } from '../../src/base/paths/pathIndex';
import vectors from '../fixtures/paths.json';

const options = { ignoreCase: false };

describe('path vectors', () => {
  for (const { patterns, covers: covered, misses } of vectors.match) {
    it(`${patterns.join(' ')} covers ${covered[0]} and misses ${misses[0]}`, () => {
      const index = new PathIndex([{ patterns, value: 'task' }], options);
      for (const path of [...covered, ...misses]) {
        assert.equal(covers(patterns, path, options), covered.includes(path), path);
        assert.deepEqual(index.find(path), covered.includes(path) ? ['task'] : [], path);
      }
    });
  }

  for (const { a, b, overlap } of vectors.overlap) {
    it(`${a.join(' ')} ${overlap ? 'overlaps' : 'does not overlap'} ${b.join(' ')}`, () => {
      for (const found of [findOverlap(a, b, options), findOverlap(b, a, options)]) {
        assert.equal(found !== undefined, overlap, found?.witness);
        if (found) assert.ok(covers(a, found.witness, options) && covers(b, found.witness, options), found.witness);
      }
    });
  }
});
