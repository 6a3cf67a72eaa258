import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { slug } from '../../src/base/text/slug';

describe('slug', () => {
  it('leaves ordinary ids alone', () => {
    for (const id of ['checkout-api', '007', 'PROJ-12', 'v1.2_fix', '第26章', 'café']) assert.equal(slug(id), id);
  });

  it('never changes, since done records are stored under it', () => {
    assert.equal(slug('Fix the cart'), 'Fix-the-cart-0f8ycaz');
  });

  it('gives awkward ids distinct names that git and Windows accept', () => {
    const ids = [
      '',
      '.',
      '..',
      '../x',
      'a/b',
      'a b',
      'a\\b',
      'a:b',
      '-f',
      'CON',
      'nul.txt',
      'COM1',
      'a.',
      'a..b',
      'x.lock',
      'HEAD',
      '@',
      '@{1}',
      '🙂',
      '🙃',
      'a\nb',
      '文'.repeat(300),
      '文'.repeat(301),
    ];
    assert.equal(new Set(ids.map(slug)).size, ids.length);
    for (const name of ids.map(slug)) {
      assert.match(name, /^[\p{L}\p{N}][\p{L}\p{N}-]{0,39}-[0-9a-z]{7}$/u);
      execFileSync('git', ['check-ref-format', `refs/heads/${name}`]);
    }
  });
});
