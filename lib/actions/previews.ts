import { randomUUID } from 'node:crypto';
import type { Applied, Preview } from '../core/api.js';
import { Refusal } from '../core/errors.js';
import type { Plan } from '../core/plans/plan.js';
import type { ChangeRequest } from '../core/plans/request.js';
import { applyPlan, planRequest, previewOf } from './changes.js';
import type { OpenStore } from './workspace.js';

const MAX_PLANS = 200;
const MAX_HELD_BYTES = 64 * 1024 * 1024;

/** Holds plans between preview and apply, so that what is written is what was shown and never planned again. */
export class Previews {
  readonly #plans = new Map<string, { dir: string; plan: Plan; bytes: number }>();

  create(opened: OpenStore, request: ChangeRequest): Preview {
    const plan = planRequest(opened, request);
    const bytes = plan.changes.reduce(
      (sum, { before, after }) => sum + (before?.length ?? 0) + (after?.length ?? 0),
      0,
    );
    let held = [...this.#plans.values()].reduce((sum, entry) => sum + entry.bytes, bytes);
    for (const [id, oldest] of this.#plans) {
      if (this.#plans.size < MAX_PLANS && held <= MAX_HELD_BYTES) break;
      this.#plans.delete(id);
      held -= oldest.bytes;
    }
    const id = randomUUID();
    this.#plans.set(id, { dir: opened.journal.dir, plan, bytes });
    return { plan: id, ...previewOf(opened, plan) };
  }

  apply(opened: OpenStore, id: string): Promise<Applied> {
    const held = this.#plans.get(id);
    if (held?.dir !== opened.journal.dir)
      throw new Refusal('stale', 'That preview has expired or was already applied. Nothing was changed.');
    this.#plans.delete(id);
    return applyPlan(opened, held.plan);
  }
}
