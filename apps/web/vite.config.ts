import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react()],
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The content security policy allows no `data:` fonts or scripts.
    assetsInlineLimit: 0,
    // Monaco is one large chunk, which is loaded after the page is usable.
    chunkSizeWarningLimit: 4000,
  },
});
