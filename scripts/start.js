import { pathToFileURL } from 'node:url';
import { buildIfChanged, bundle, endWithParent } from './workspace.js';

endWithParent();
buildIfChanged();

// npm moved to the package's folder, but paths in the arguments are from where it was typed.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
// In this process, so that signals reach the server itself.
process.argv.splice(1, 1, bundle, 'serve');
await import(pathToFileURL(bundle).href);
