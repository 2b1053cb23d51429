import type { Workspace } from '../../actions/workspace.js';
import type { Routes } from '../route.js';

export function toolsRoutes(_workspace: Workspace): Routes {
  return [];
}
