import { expect, test } from 'vitest';
import type { Diagnostic } from '@fieldwork/manifest';
import { mergeDiagnostics } from '../../src/editor/mergeDiagnostics.ts';

const at = (line: number, severity: Diagnostic['severity'], message: string): Diagnostic => ({
  severity,
  code: 'any',
  message,
  location: { line, column: 1, endLine: line, endColumn: 5 },
});

test("the server's refusal replaces the schema's hint there, and keeps its fix", () => {
  const fix = { title: 'Change to size', edits: [] };
  const hints = [{ ...at(1, 'warning', 'No such field'), fix }, at(2, 'warning', 'Another')];
  expect(mergeDiagnostics({ diagnostics: [], hints }, [at(1, 'error', 'Refused')])).toEqual([
    hints[1],
    { ...at(1, 'error', 'Refused'), fix },
  ]);
});

test('what both the reader and the server say is shown once', () => {
  const diagnostics = [at(1, 'warning', 'Repeated key')];
  const server = [at(1, 'warning', 'Repeated key'), at(1, 'error', 'Refused')];
  expect(mergeDiagnostics({ diagnostics, hints: [] }, server)).toEqual(server);
});

test("the schema's word on a bare value replaces the reader's suspicion", () => {
  const range = { line: 1, column: 8, endLine: 1, endColumn: 10 };
  const suspicion = { ...at(1, 'warning', 'NO is a boolean'), location: range };
  const fix = { title: 'Put it in quotes', edits: [{ range, text: '"' }] };
  const hints = [{ ...at(1, 'warning', 'Must be text'), code: 'unquoted-text', fix }];
  expect(mergeDiagnostics({ diagnostics: [suspicion], hints }, [suspicion])).toEqual(hints);
});
