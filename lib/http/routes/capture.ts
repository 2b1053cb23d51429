import type { Previews } from '../../actions/previews.js';
import type { Workspace } from '../../actions/workspace.js';
import type { Routes } from '../route.js';

export function captureRoutes(_workspace: Workspace, _previews: Previews): Routes {
  return [];
}
