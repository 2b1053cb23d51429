import { applyPlan, untilFresh } from '../actions/changes.js';
import { Previews } from '../actions/previews.js';
import { openProjectStore } from '../actions/project-store.js';
import { syncBlockIfEnabled } from '../actions/summary-block.js';
import { type OpenStore, Workspace } from '../actions/workspace.js';
import type { Applied } from '../core/api.js';
import { messageOf } from '../core/errors.js';
import type { Plan } from '../core/plans/plan.js';
import type { Host } from '../disk/host.js';
import { assertWritable } from '../journal/confine.js';
import { brief, firstOf } from './text.js';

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

  change(planner: (opened: OpenStore) => { plan: Plan | null; lines?: readonly string[] }): Promise<string[]> {
    return untilFresh(async () => {
      const opened = await this.open();
      const { plan, lines = [] } = planner(opened);
      return [...lines, ...(plan ? await this.report(await applyPlan(opened, plan), plan.remarks) : [])];
    });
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
