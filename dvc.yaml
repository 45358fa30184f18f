# DVC stores and shares what Snakemake builds. Snakemake alone decides what reruns, so every out
# persists. The receipts that say how each file was made lie in these folders, and travel with them.
vars:
  - config.yaml:preset,output

stages:
  models:
    cmd: env PATH=".venv/bin:$PATH" snakemake models --cores all
    deps: [Snakefile, config.yaml, src/fastmapping, workflow]
    outs:
      - ${output}/${preset}/models: &persist {persist: true}

  figures:
    cmd: env PATH=".venv/bin:$PATH" snakemake --cores all
    always_changed: true # so that a download that failed is tried again
    deps:
      - ${output}/${preset}/models
    outs: # not published/, which holds the authors' files
      - ${output}/${preset}/tower: *persist # unity, with that backend
      - ${output}/${preset}/tower-shuffled: *persist # none without the fair test
      - ${output}/${preset}/analysis: *persist
      - ${output}/${preset}/tables: *persist
      - ${output}/${preset}/figures: *persist
      - ${output}/${preset}/logs: *persist
      - ${output}/${preset}/benchmarks: *persist
      - ${output}/${preset}/claims.csv: *persist
      - ${output}/${preset}/concepts.csv: *persist
      - ${output}/${preset}/config.yaml: *persist
      - ${output}/${preset}/provenance.json: *persist
      - ${output}/${preset}/report.html: *persist
      - ${output}/${preset}/claims-published.csv: *persist
      - ${output}/${preset}/provenance-published.json: *persist
      - ${output}/${preset}/report-published.html: *persist
      - ${output}/${preset}/.receipts: *persist
