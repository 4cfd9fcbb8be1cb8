import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachePath } from '../../src/models/cache.ts';

const PYTHON_PACKAGES = ['cgs-rag==0.2.2', 'sigma-rag==0.1.0', 'scikit-learn', 'scipy', 'sentence-transformers'];

/** A throwaway folder, outside the project, where the peers are installed on first use. */
const folder = cachePath('benchmark-peers');

function once(name: string, install: () => void): void {
  if (existsSync(join(folder, name))) return;
  mkdirSync(folder, { recursive: true });
  install();
  writeFileSync(join(folder, name), '');
}

export function peerScript(name: string): string {
  return fileURLToPath(new URL(`../peers/${name}`, import.meta.url));
}

/** A Python that has the peers: GROUNDWIRE_PYTHON, or else a new environment. */
export function peersPython(): string {
  if (process.env.GROUNDWIRE_PYTHON) return process.env.GROUNDWIRE_PYTHON;
  const python = join(folder, 'venv/bin/python');
  once('python-installed', () => {
    execFileSync('python3', ['-m', 'venv', join(folder, 'venv')]);
    execFileSync(python, ['-m', 'pip', 'install', '--quiet', ...PYTHON_PACKAGES], { stdio: 'inherit' });
  });
  return python;
}

/** A copy of a script, beside transformers.js. */
export function withTransformersJs(name: string): string {
  once('node-installed', () => {
    const args = ['install', '--prefix', folder, '--ignore-scripts', '@huggingface/transformers@4'];
    execFileSync('npm', args, { stdio: 'inherit' });
  });
  copyFileSync(peerScript(name), join(folder, name));
  return join(folder, name);
}
