import { describeCost } from '../../actions/cost.js';
import { planGlobal } from '../../actions/global-changes.js';
import { type OpenGlobal, openGlobal } from '../../actions/global-journal.js';
import { Previews } from '../../actions/previews.js';
import { readLog } from '../../actions/trash.js';
import type { Workspace } from '../../actions/workspace.js';
import { globalRequest } from '../../core/environment/cost.js';
import { anyObject, text } from '../../core/shape.js';
import { globalRoute, type Route, type Routes } from '../route.js';

export function costRoutes(workspace: Workspace): Routes {
  const previews = new Previews();
  const route = (
    method: Route['method'],
    name: string,
    answer: (opened: OpenGlobal, body: unknown) => object,
  ): Routes =>
    globalRoute(workspace, method, name, async ({ host, survey }, { body }) =>
      answer(await openGlobal(host, survey), body),
    );
  return [
    ...route('GET', 'cost', describeCost),
    ...route('GET', 'log', readLog),
    ...route('POST', 'preview', (opened, body) => {
      const { plan, preview } = planGlobal(opened, globalRequest(body, 'body'));
      return { plan: previews.keep(opened, plan), ...preview };
    }),
    ...route('POST', 'apply', (opened, body) =>
      previews.apply(opened, text(anyObject(body, 'body').plan, 'body.plan')),
    ),
  ];
}
