import { readFileSync } from 'node:fs';
import { parseHTML } from 'linkedom/worker';
import type { JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { Brand } from './components/brand.tsx';
import type { Contents, RenderReport } from './contents.ts';
import { AnswersPage } from './pages/answers.tsx';
import { AuditPage } from './pages/audit.tsx';
import { GateCalibrationPage, VerifierCalibrationPage } from './pages/calibration.tsx';
import { ComparisonPage } from './pages/comparison.tsx';
import { GateDemoPage, GuardDemoPage } from './pages/demo.tsx';
import { GateEvaluationPage } from './pages/gate-evaluation.tsx';
import { PlotDocument } from './plots/chart.tsx';

/** The build puts these beside this file. */
const STYLES = ['base.css', 'components.css', 'report.css'];

const PAGES: { readonly [Kind in keyof Contents]: [title: string, page: (props: Contents[Kind]) => JSX.Element] } = {
  answers: ['Answers and their claims', AnswersPage],
  verifierCalibration: ['Calibration of the verifier', VerifierCalibrationPage],
  gateCalibration: ['Calibration of the gate', GateCalibrationPage],
  gateEvaluation: ['Evaluation of the gate', GateEvaluationPage],
  comparison: ['The gate beside plain top-k', ComparisonPage],
  audit: ['Audit of the corpus', AuditPage],
  gateDemo: ['The gate at work', GateDemoPage],
  guardDemo: ['The guard at work', GuardDemoPage],
};

export const renderReport: RenderReport = (kind, contents, { command, subject, version }) => {
  const [title, page] = PAGES[kind];
  const styles = STYLES.map((name) => readFileSync(new URL(name, import.meta.url), 'utf8'));
  const html = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="generator" content={`groundwire ${version}`} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{subject ? `${title}: ${subject}` : title}</title>
        <style dangerouslySetInnerHTML={{ __html: styles.join('') }} />
      </head>
      <body>
        <header class="masthead">
          <Brand />
          <span class="muted">{version}</span>
        </header>
        <main>
          <h1>{title}</h1>
          <p class="origin">
            <code>
              groundwire {command} <bdi>{subject}</bdi>
            </code>
          </p>
          <PlotDocument.Provider value={parseHTML('<html></html>').document}>{page(contents)}</PlotDocument.Provider>
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(html)}\n`;
};
