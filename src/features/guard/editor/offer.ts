import { inform } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import { isOn, turnOff } from '../../../hosts/editor/settings';
import { startTask } from '../../claims/editor/start';
import type { Write } from './remedies';

/** Offers to start a task at the first save in its paths, once for each task. */
export class StartOffer {
  private readonly offered = new Set<string>();

  after(repository: Repository, writes: readonly Write[]): void {
    const { claim, integrator } = repository.caller;
    const write = writes.find(({ judgement }) => judgement.holder.kind === 'planned');
    if (claim || integrator || !isOn('offerSession') || write?.judgement.holder.kind !== 'planned') return;
    const { task, owner } = write.judgement.holder;
    const key = JSON.stringify([repository.root, task]);
    if (this.offered.has(key)) return;
    this.offered.add(key);
    inform(`${write.path} is in the task ${task}${owner ? ` (${owner})` : ''}, which nobody has claimed. Start it?`, {
      'Start Task': () => startTask(repository, task, { keep: writes.map(({ path }) => path) }),
      "Don't Ask Again": () => turnOff('offerSession'),
    });
  }
}
