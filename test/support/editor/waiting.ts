import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { until } from '../repos';

/** How long any one thing may take to appear. It only ends a test that failed. */
export const LIMIT = 60_000;

/** A part of a text, or a pattern for it. */
export type Text = string | RegExp;

/** Reads until the value deeply equals `expected`, or matches it if that is a pattern. A list matches line by line. */
export async function eventually(read: () => unknown, expected: unknown) {
  await until(async () => {
    const actual = await read();
    if (expected instanceof RegExp) assert.match([actual].flat().join('\n'), expected);
    else assert.deepEqual(actual, expected);
    return true;
  }, LIMIT);
}

/** The text of every match, each on one line. */
export const textsOf = async (locator: Locator) =>
  (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());

/** Of the `rows` that hold `text`, the one whose label is exactly that, or else the first. Waits until there is one. */
export async function rowWith(rows: Locator, text: Text) {
  const holding = rows.filter({ hasText: text });
  await holding.first().waitFor();
  const label = rows.page().locator('.label-name').getByText(text, { exact: true });
  const exact = holding.filter({ has: label });
  return ((await exact.count()) > 0 ? exact : holding).first();
}

/** A list's rows in the order in which they are drawn, which is not their order in the page. */
export const outline = (rows: Locator) =>
  rows.evaluateAll((elements: HTMLElement[]) =>
    elements
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map((row) => {
        const parts = [...row.querySelectorAll<HTMLElement>('.label-name, .label-description')];
        const text = (parts.length > 0 ? parts : [row]).map((part) => part.innerText).join(' ');
        return { level: Number(row.ariaLevel ?? 1), text: text.replace(/\s+/g, ' ').trim() };
      }),
  );
