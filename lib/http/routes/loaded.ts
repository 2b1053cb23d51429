import type { Workspace } from '../../actions/workspace.js';
import type { Routes } from '../route.js';

export function loadedRoutes(_workspace: Workspace): Routes {
  return [];
}
