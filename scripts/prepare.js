import { build } from './workspace.js';

// npm runs this before packing and when installing from git. pnpm runs it after every install,
// including the one that the build starts.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) build();
