import type { EnvironmentFinding } from '../core/environment/finding.js';
import type { Viewpoint } from './viewpoint.js';

export function settingsFindings(_viewpoint: Viewpoint, _advice: boolean): EnvironmentFinding[] {
  return [];
}
