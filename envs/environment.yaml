# For conda users, in place of .venv: conda env create --file envs/environment.yaml
name: fastmapping
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable ..
