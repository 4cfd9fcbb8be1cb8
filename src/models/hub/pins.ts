export interface Pin {
  readonly revision: string;
  /** Every file needed, with its SHA-256. */
  readonly files: Readonly<Record<string, string>>;
}

/** The shipped weights and thresholds were fitted on exactly these bytes. */
export const PINS: Readonly<Record<string, Pin>> = {
  'sentence-transformers/all-MiniLM-L6-v2': {
    revision: '1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
    files: {
      'config.json': '953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41',
      'tokenizer.json': 'be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037',
      'tokenizer_config.json': 'acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b',
      'modules.json': '84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf',
      'sentence_bert_config.json': 'fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7',
      '1_Pooling/config.json': '4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23',
      'model.safetensors': '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
    },
  },
  'cross-encoder/ms-marco-MiniLM-L6-v2': {
    revision: '233902d25c440f23af6f7d6e94d2946bac0bee0a',
    files: {
      'config.json': '380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc',
      'tokenizer.json': 'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
      'tokenizer_config.json': 'a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8',
      'model.safetensors': '821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae',
    },
  },
  'cross-encoder/ms-marco-MiniLM-L12-v2': {
    revision: '7b0235231ca2674cb8ca8f022859a6eba2b1c968',
    files: {
      'config.json': '69a745055b0307584d2903ea5cf4e1899254e511834f358be80d049918b144d8',
      'tokenizer.json': 'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
      'tokenizer_config.json': 'a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8',
      'model.safetensors': '1ed84b90cdf3518f76ec9bb93a16f97887eea7c4e7ee5dfb03cc297e394fbbc3',
    },
  },
  'MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli': {
    revision: '6f5cf0a2b59cabb106aca4c287eed12e357e90eb',
    files: {
      'config.json': 'a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57',
      'tokenizer.json': '05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202',
      'tokenizer_config.json': '557b3d33d3f41b81ad769244e506549e98a1857d41dd58160aacd4d98d710b5a',
      'model.safetensors': '06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707',
    },
  },
  'cross-encoder/nli-deberta-v3-small': {
    revision: 'fa2804872c3b4bd748f38c0185cc85775361e735',
    files: {
      'config.json': '885d0dceae8fa5c136da9209121ec9eb11160488e840de3bc1f29353674e5712',
      'tokenizer.json': '5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964',
      'tokenizer_config.json': 'f3eecd07c370ef0bf7dd3780d3cd68cf9c8b00c267e21a208ddcd8f82bfec1a6',
      'model.safetensors': 'ebc79588dd73ccfb6a3f6078519cfbf512c5305384c5ea1845bc71cd32216e86',
    },
  },
  'deepset/roberta-base-squad2': {
    revision: 'adc3b06f79f797d1c575d5479d6f5efe54a9e3b4',
    files: {
      'config.json': '64fa58495a722d57609c22f199824bfe98c19be068136a70c268214a08cb8060',
      'tokenizer_config.json': '7a33226d4265e3989cc6341666af179d0cc710136f4059aae0dd8c0797cba556',
      'vocab.json': '06b4d46c8e752d410213d9548eb27a54db70fda0319b6271fb8d59dead5e1cab',
      'merges.txt': '1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5',
      'model.safetensors': 'ac5db66fdcfecb400345d09787b71009d60805ef9883451071669cf951b5e2c7',
    },
  },
};
