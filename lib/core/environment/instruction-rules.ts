import type { EnvironmentRule } from './finding.js';
import type { InstructionFacts } from './instruction-facts.js';
import { FILE_RULES } from './instruction-rules/files.js';
import { IMPORT_RULES } from './instruction-rules/imports.js';
import { PATHS_RULES } from './instruction-rules/paths.js';

export const INSTRUCTION_RULES: readonly EnvironmentRule<InstructionFacts>[] = [
  ...IMPORT_RULES,
  ...PATHS_RULES,
  ...FILE_RULES,
];
