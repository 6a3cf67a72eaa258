// Whether a row ended as it says. Each function gives its faults, in words.
import { isLine, linesAt } from './oracle';

/** `integrate` is the call that was to land the task, if it came to that. */
export function ending(scene, row, integrate) {
  const landed = integrate?.code === 0;
  if (row.ends === 'lands' && !landed) return [`it did not land: ${refusals(scene).map(inBrief).join('; ')}`];
  if (row.ends === 'held' && landed) return [`it landed, and was to be held by ${row.cause}`];
  return [...(landed ? landing(scene, row, integrate) : holding(scene, row)), ...refusedByEach(scene, row)];
}

function landing(scene, row, integrate) {
  const lines = linesAt(scene, scene.target);
  const onTarget = (change) => lines.some((line) => isLine(line, change));
  const onDisk = ({ file, marker }) => scene.main.exists(file) && scene.main.read(file).includes(marker);
  const faults = [];
  for (const change of scene.added) {
    const { file, marker } = change;
    if (!onTarget(change)) faults.push(`the target lacks ${marker} in ${file}`);
    else if (!onDisk(change) && !integrate.text.includes(file)) faults.push(`the checkout's ${file} is stale, unsaid`);
  }
  for (const { file, marker } of scene.removed.filter(onTarget)) faults.push(`${marker} is still in ${file}`);
  for (const [file, mode] of Object.entries(row.modes ?? {})) {
    const actual = scene.main.git('ls-tree', scene.target, '--', file).split(' ')[0];
    if (actual !== mode) faults.push(`${file} landed as ${actual}, not ${mode}`);
  }
  const unforeseen = refusals(scene).filter(({ command }) => !row.refusedBy?.includes(command));
  faults.push(...unforeseen.map((call) => `it landed, although ${inBrief(call)}`));
  if (scene.tree.root !== scene.main.root && row.worktreeAfter !== 'either') {
    const actual = scene.tree.exists('.git') ? 'stays' : 'goes';
    if (actual !== (row.worktreeAfter ?? 'goes')) faults.push(`the task's worktree ${actual} at cleanup`);
  }
  return faults;
}

function holding(scene, row) {
  const lines = linesAt(scene, scene.target);
  const onTarget = (change) => lines.some((line) => isLine(line, change));
  const faults = [...scene.added.filter(onTarget), ...scene.removed.filter((change) => !onTarget(change))].map(
    ({ file }) => `it was held, yet ${file} changed on the target`,
  );
  const explains = (call) =>
    (row.cause ? causesOf(call).includes(row.cause) : causesOf(call).length > 0) &&
    (!row.names || row.names.test(call.text));
  if (!(row.abandoned ? scene.calls : refusals(scene)).some(explains)) {
    const wanted = [row.cause, row.names].filter(Boolean).join(' with ');
    faults.push(`nothing said ${wanted}: ${refusals(scene).map(inBrief).join('; ') || 'nothing refused'}`);
  }
  return faults;
}

const refusedByEach = (scene, { refusedBy = [], cause }) =>
  refusedBy
    .filter((name) => !refusals(scene).some((call) => call.command === name && causesOf(call).includes(cause)))
    .map((name) => `${name} did not refuse with ${cause}`);

const refusals = (scene) => scene.calls.filter(({ code }) => code !== 0);

/** The codes of a call's error and findings, and its reasons for refusing a claim or keeping a worktree. */
const causesOf = ({ json }) =>
  [
    json?.error?.code,
    ...(json?.reasons ?? []),
    ...(json?.findings ?? []).map(({ code }) => code),
    ...(json?.worktrees ?? []).map(({ kept }) => kept?.reason),
  ].filter(Boolean);

function inBrief(call) {
  const message = call.json?.error?.message ?? call.json?.findings?.[0]?.message ?? call.text;
  return `${call.command} gave ${causesOf(call).join(', ') || call.code} (${message.trim()})`;
}
