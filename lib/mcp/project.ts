import { applyPlan } from '../actions/changes.js';
import { Previews } from '../actions/previews.js';
import { openProjectStore } from '../actions/project-store.js';
import { syncBlockIfEnabled } from '../actions/summary-block.js';
import { type OpenStore, Workspace } from '../actions/workspace.js';
import type { Applied } from '../core/api.js';
import { messageOf, Refusal } from '../core/errors.js';
import type { Plan } from '../core/plans/plan.js';
import type { Host } from '../disk/host.js';
import { assertWritable } from '../journal/confine.js';
import { brief, firstOf } from './text.js';

const MAX_ATTEMPTS = 3;

/** The project that is served. It holds previews and caches only, so each call sees the disk as it is. */
export class Project {
  readonly previews = new Previews();
  readonly #workspace: Workspace;

  constructor(host: Host) {
    this.#workspace = new Workspace(host);
  }

  open(): Promise<OpenStore> {
    return openProjectStore(this.#workspace, this.#workspace.host.cwd);
  }

  assertWritable(): void {
    assertWritable(this.#workspace.host);
  }

  /** For a change that nobody previewed, which can be planned again if another writer comes between. */
  async change(planner: (opened: OpenStore) => { plan: Plan | null; lines?: readonly string[] }): Promise<string[]> {
    for (let attempt = 1; ; attempt++) {
      const opened = await this.open();
      const { plan, lines = [] } = planner(opened);
      try {
        return [...lines, ...(plan ? await this.report(await applyPlan(opened, plan), plan.remarks) : [])];
      } catch (error) {
        if (!(error instanceof Refusal && error.code === 'stale') || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  /** Says what was done, once CLAUDE.md's block has followed. If that fails, the change still stands. */
  async report({ id, label }: Applied, remarks: readonly string[] = []): Promise<string[]> {
    const problem = await syncBlockIfEnabled(this.#workspace, this.#workspace.host.cwd).catch(messageOf);
    const problems = problem ? [`The block in CLAUDE.md was not updated: ${problem}`] : [];
    return [
      `Done: ${label}. To take it back, call memory_undo with ${id}.`,
      ...firstOf([...problems, ...remarks], (remark) => brief(remark, 500)),
    ];
  }
}
