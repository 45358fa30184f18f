# What `snakemake --sdm conda` runs the jobs in. Snakemake copies this file elsewhere, so the
# workflow names the checkout in a variable.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement ${FASTMAPPING_CHECKOUT}/envs/requirements.lock
      - --editable ${FASTMAPPING_CHECKOUT}
