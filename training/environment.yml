channels: [conda-forge]
dependencies:
  - python=3.11
  - pytorch=2.13.0=cpu*
  - huggingface_hub=1.32.0
  - numpy=2.4.6
  - safetensors=0.8.0
  - scikit-learn=1.9.1
  - tokenizers=0.23.1
  - mypy=2.3.0
  - ruff=0.16.9
