export * from './clusters.ts';
export * from './common.ts';
export * from './events.ts';
export * from './names.ts';
export * from './objects.ts';
export * from './requests.ts';
export * from './runs.ts';
export * from './step.ts';
