export { awaitedSteps, withReadiness } from './wait.ts';
export { watchReadiness } from './watch.ts';
