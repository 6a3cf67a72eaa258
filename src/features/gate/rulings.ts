// What people decide about a package.
import { RemitError } from '../../base/errors';
import { operands, some } from '../../base/text/text';
import { type Context, personName } from '../../core/context';
import { recordOn } from '../../core/ledger/record';
import { type Claim, recordsOf } from '../../core/ledger/rules/claim';
import { readLanding } from '../../core/ledger/store/landing';
import { catchUpIfOnline } from '../../core/remote/sync';
import { assess, type Assessment, currentRun, overrulable, reportOf } from './assess';
import { canOverrule, type Finding } from './rules/findings';
import { requireSigner } from './signers';
import { claimNamed, requireIntegrator, requireSeen, stillLanding } from './submission';

/** Sends a delivery back. The claim is active again, and its owner is told why. */
export async function returnDelivery(asked: Context, task: string, reason: string): Promise<Claim> {
  requireIntegrator(asked);
  requireReason(reason);
  const context = await catchUpIfOnline(asked);
  return recordOn(context, claimNamed(context.snapshot, task), (claim) => {
    if (recordsOf(claim, 'delivered').length === 0)
      throw new RemitError(
        'refused',
        'not_delivered',
        `${task} has not been delivered, so there is nothing to return.`,
      );
    if (readLanding(context.snapshot.location)?.work === claim.work) throw stillLanding(task);
    return { type: 'returned', reason: reason.trim() };
  });
}

export interface SignOptions {
  /** Default: the agent, or the person at this machine. */
  name?: string;
  /** Texts of reviews, or parts of them. With neither this nor `amendments`, all that is unsigned is signed. */
  reviews?: readonly string[];
  amendments?: boolean;
  /** The package that the signer read. Signing is refused when a newer one has come. */
  package?: string;
}

/** Signs reviews and changed terms, and gives the findings that this answers. Other content needs a new signature. */
export async function signPackage(
  context: Context,
  task: string,
  options: SignOptions = {},
): Promise<{ name: string; signed: Finding[] }> {
  const { snapshot, caller } = context;
  const { claim, delivery, signable, findings } = await assessSeen(context, task, options.package);
  const name = (options.name ?? caller.agent ?? personName(snapshot)).trim();
  if (!name) throw new RemitError('input', 'name_missing', 'The name is empty. Say who signs.');
  requireSigner(context, claim, name, [claim.owner, delivery.owner]);

  const { reviews = [], amendments = false } = options;
  const all = reviews.length === 0 && !amendments;
  const texts = delivery.terms.acceptance.flatMap((item) => (item.kind === 'review' ? item.text : []));
  const chosen = all ? texts : reviews.map((wanted) => reviewNamed(texts, wanted));
  const signed = findings.filter(({ code, subject }) =>
    code === 'review_unsigned' ? chosen.includes(subject) : code === 'amendment_unsigned' && (all || amendments),
  );
  for (const { code, subject } of signed) {
    const what = code === 'review_unsigned' ? { review: subject, content: signable.work } : { content: signable.terms };
    await recordOn(context, claim, { type: 'signed', package: delivery.id, name, ...what });
  }
  return { name, signed };
}

function reviewNamed(texts: readonly string[], wanted: string): string {
  const matches = texts.includes(wanted)
    ? [wanted]
    : texts.filter((text) => text.toLowerCase().includes(wanted.toLowerCase()));
  if (matches.length === 1 && matches[0] !== undefined) return matches[0];
  const known = texts.length > 0 ? `Its reviews are: ${texts.join('; ')}.` : 'It asks for none.';
  throw new RemitError('input', 'no_such_review', `"${wanted}" does not name one review of this task. ${known}`);
}

export interface OverruleOptions {
  code: string;
  /** Without it, every finding with the code is overruled. */
  subject?: string;
  reason: string;
  package?: string;
}

/** Sets standing findings aside, for this content only, and gives them. */
export async function overruleFindings(context: Context, task: string, options: OverruleOptions): Promise<Finding[]> {
  requireIntegrator(context);
  requireReason(options.reason);
  const assessment = await assessSeen(context, task, options.package);
  const { claim, delivery } = assessment;
  const standing = reportOf(assessment, currentRun(assessment)).findings;
  const chosen = standing.filter(
    ({ code, subject }) => code === options.code && subject === (options.subject ?? subject),
  );
  if (chosen.length === 0) {
    const names = standing.map(({ code, subject }) => (subject ? `${code} (${subject})` : code));
    const known =
      names.length > 0 ? `It has: ${some(names, 10)}.` : `Run "remit gate ${operands([task])}" to see what stands.`;
    throw new RemitError('input', 'no_such_finding', `${task} has no such finding. ${known}`);
  }
  for (const found of chosen) {
    const { code, message, next } = found;
    if (!canOverrule(found))
      throw new RemitError(
        'refused',
        'cannot_overrule',
        `With ${code} there is no result that could land, so it cannot be overruled. ${next}`,
      );
    const content = overrulable(assessment, found);
    await recordOn(context, claim, {
      type: 'overruled',
      package: delivery.id,
      code,
      message,
      reason: options.reason.trim(),
      content,
    });
  }
  return chosen;
}

async function assessSeen(context: Context, task: string, seen: string | undefined): Promise<Assessment> {
  const { snapshot } = await catchUpIfOnline(context);
  return assess(snapshot, requireSeen(claimNamed(snapshot, task), seen));
}

function requireReason(reason: string): void {
  if (!reason.trim()) throw new RemitError('input', 'reason_missing', 'The reason is empty. Say it in a few words.');
}
