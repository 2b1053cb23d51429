import type { Workspace } from '../../actions/workspace.js';
import type { Routes } from '../route.js';

export function costRoutes(_workspace: Workspace): Routes {
  return [];
}
