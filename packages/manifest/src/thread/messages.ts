import type { MessagePort } from 'node:worker_threads';
import type { Json } from '@fieldwork/json';
import type { FoundObject } from '../objects.ts';
import type { Diagnostic, SourceFile } from '../types.ts';

export type Job =
  | { read: 'manifest'; files: readonly SourceFile[]; forPrune?: boolean; withhold?: boolean }
  | { read: 'documents'; files: readonly SourceFile[] }
  | { read: 'withheld'; files: [SourceFile] };

export interface ThreadData {
  job: Job;
  results: MessagePort;
}

/**
 * A reading comes in small parts, since unpacking one is work for the main thread. An object or
 * document is of the `file` before it. Its `positions` are JSON, to be parsed only if they are wanted.
 */
export type Part =
  | { type: 'file'; index: number; lineStarts: Int32Array }
  | {
      type: 'object';
      object: Omit<FoundObject, 'path'>;
      start: number;
      end: number;
      positions: string;
    }
  | { type: 'document'; value: Json; positions: string }
  | { type: 'diagnostic'; diagnostic: Diagnostic }
  | { type: 'withheld'; files: SourceFile[] }
  | { type: 'end' };
