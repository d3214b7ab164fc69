// Bundles the dashboard. Each file is compressed here, so that a Pi never spends time or memory on it.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))

export async function buildWeb(outDir) {
  const { outputFiles } = await build({
    absWorkingDir: join(root, 'src/web'),
    entryPoints: { index: 'index.html', app: 'main.tsx', icon: 'icon.svg' },
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    charset: 'utf8',
    target: ['chrome111', 'firefox115', 'safari16.4'],
    outdir: '/',
    write: false,
  })
  mkdirSync(outDir, { recursive: true })
  for (const { path, contents } of outputFiles) {
    writeFileSync(join(outDir, path), contents)
    writeFileSync(join(outDir, `${path}.gz`), gzipSync(contents, { level: 9 }))
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildWeb(join(root, 'dist/web'))
