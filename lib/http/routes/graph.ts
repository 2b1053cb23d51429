import type { Workspace } from '../../actions/workspace.js';
import { graphData } from '../../core/graph/data.js';
import type { Call, Routes } from '../route.js';

export function graphRoutes(workspace: Workspace): Routes {
  const handle = async ({ id }: Call): Promise<object> => graphData((await workspace.openById(id)).store);
  return [['/api/stores/:id/graph', { method: 'GET', handle }]];
}
