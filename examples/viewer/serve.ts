// Bundles the page, and serves it to this machine alone: `npm run viewer`. A reload shows your edits.
import { context } from 'esbuild';

const HOST = '127.0.0.1';

const bundler = await context({
  entryPoints: [
    ...['index.html', 'style.css', 'page.ts', 'worker.ts'].map((name) => `examples/viewer/${name}`),
    'test/fixtures/outages/etcd-down/*.log.gz',
  ],
  entryNames: '[name]',
  loader: { '.html': 'copy', '.gz': 'copy' },
  bundle: true,
  format: 'esm',
  outdir: 'viewer',
  write: false,
});
// A page that does not build is better reported now than in the browser.
await bundler.rebuild();
const { port } = await bundler.serve({ host: HOST });
// esbuild serves from a process of its own, which could outlive this one.
process.once('SIGTERM', () => void bundler.dispose());
console.log(`The viewer is at http://${HOST}:${port}/`);
