import type { EnvironmentFinding } from '../core/environment/finding.js';
import type { Viewpoint } from './viewpoint.js';

export function instructionFindings(_viewpoint: Viewpoint, _advice: boolean): EnvironmentFinding[] {
  return [];
}
