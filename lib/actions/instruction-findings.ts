import { type EnvironmentFinding, runRules } from '../core/environment/finding.js';
import type { InstructionFacts } from '../core/environment/instruction-facts.js';
import { INSTRUCTION_RULES } from '../core/environment/instruction-rules.js';
import { surveyInstructions } from './instruction-survey.js';
import { dismissedAt, type Viewpoint } from './viewpoint.js';

/** With `advice` the project is walked, so nested files are checked too. */
export function instructionFindings(
  viewpoint: Viewpoint,
  advice: boolean,
  facts: InstructionFacts = surveyInstructions(viewpoint, advice, viewpoint.survey.settings).facts,
): EnvironmentFinding[] {
  return runRules('instructions', INSTRUCTION_RULES, facts, { advice, dismissed: dismissedAt(viewpoint) });
}
