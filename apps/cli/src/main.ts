#!/usr/bin/env node
import { runProgram } from './program.ts';

// Not awaited: a lazily loaded chunk that imports from this one would wait on it for ever.
void runProgram(process.argv.slice(2));
