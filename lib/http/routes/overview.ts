import type { Workspace } from '../../actions/workspace.js';
import type { Routes } from '../route.js';

export function overviewRoutes(_workspace: Workspace): Routes {
  return [];
}
