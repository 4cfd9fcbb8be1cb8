import { expect, test } from 'vitest';
import { read } from '../../fixtures.ts';
import { archive } from './fixtures.ts';

const shape = (role, ...paragraphs) =>
  `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr><p:txBody>${paragraphs.join('')}</p:txBody></p:sp>`;
const paragraph = (text, properties = '') => `<a:p><a:pPr>${properties}</a:pPr><a:r><a:t>${text}</a:t></a:r></a:p>`;
const NUMBERED = '<a:buAutoNum type="arabicPeriod" startAt="3"/>';

test('slides come in the order shown, title first, without their footers', async () => {
  const bytes = archive(
    {
      'ppt/presentation.xml':
        '<p:presentation><p:sldIdLst><p:sldId id="1" r:id="b"/><p:sldId id="2" r:id="a"/></p:sldIdLst></p:presentation>',
      'ppt/slide1.xml':
        '<p:sld><p:graphicFrame><p:nvGraphicFramePr><p:cNvPr descr="Sales"/></p:nvGraphicFramePr><c:chart/></p:graphicFrame></p:sld>',
      'ppt/slide2.xml': `<p:sld><p:grpSp><p:nvGrpSpPr/>${shape('body', paragraph('Sign', NUMBERED), paragraph('Pay', NUMBERED))}</p:grpSp>
        ${shape('title', paragraph('Steps'))}${shape('sldNum', paragraph('1'))}</p:sld>`,
    },
    { 'ppt/presentation.xml': { a: 'slide1.xml', b: 'slide2.xml' } },
  );
  const text = '# Steps\n\n3. Sign\n4. Pay\n\n# Slide 2\n\n[chart: Sales]';
  const landmarks = [
    { start: 0, slide: 1 },
    { start: text.indexOf('# Slide'), slide: 2 },
  ];
  expect((await read('a.pptx', bytes)).documents).toEqual([{ id: 'a.pptx', text, landmarks }]);
});
