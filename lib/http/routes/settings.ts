import { describeSettings } from '../../actions/settings.js';
import type { Workspace } from '../../actions/workspace.js';
import { globalRoute, projectRoute, type Routes } from '../route.js';

export function settingsRoutes(workspace: Workspace): Routes {
  return [projectRoute, globalRoute].flatMap((route) => route(workspace, 'GET', 'settings', describeSettings));
}
