import type { Workspace } from '../../actions/workspace.js';
import type { Routes } from '../route.js';

export function settingsRoutes(_workspace: Workspace): Routes {
  return [];
}
