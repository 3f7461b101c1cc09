// Each real agent loads skills, reads their files and runs their scripts.
import { PROGRAM_NAMES } from './programs.ts';
import { defineUsageTests } from './skill-usage.ts';

defineUsageTests(PROGRAM_NAMES);
