# DVC stores, shares and compares what Snakemake builds. Snakemake alone decides what reruns, so every
# out persists. The receipts that say how each file was made lie in these folders, and travel with them.
vars:
  - config.yaml:preset,output,cores

stages:
  published: # both papers on the authors' data, with no training
    cmd: env PATH=".venv/bin:$PATH" snakemake published --cores ${cores}
    always_changed: true # so that a download that failed is tried again
    params: &settings
      - config.yaml:
      - workflow/presets/${preset}.yaml:
    metrics:
      - ${output}/${preset}/metrics-published.json: &persist {persist: true}
    outs:
      - ${output}/${preset}/claims-published.csv: *persist
      - ${output}/${preset}/provenance-published.json: *persist
      - ${output}/${preset}/report-published.html: *persist

  models:
    cmd: env PATH=".venv/bin:$PATH" snakemake models --cores ${cores}
    deps: [Snakefile, src/fastmapping, workflow]
    params: *settings
    outs:
      - ${output}/${preset}/models: *persist

  figures:
    cmd: env PATH=".venv/bin:$PATH" snakemake --cores ${cores}
    always_changed: true
    deps:
      - ${output}/${preset}/claims-published.csv
      - ${output}/${preset}/models
    metrics:
      - ${output}/${preset}/metrics.json: *persist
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
      - ${output}/${preset}/manifest.json: *persist
      - ${output}/${preset}/provenance.json: *persist
      - ${output}/${preset}/report.html: *persist
      - ${output}/${preset}/.receipts: *persist

plots:
  - The authors' data:
      x: shots
      y: {"${output}/${preset}/tables/published/shots.csv": [curious, autoencoder, classifier]}
      <<: &axes {x_label: Examples, y_label: Mean accuracy (%)}
  - The usual tower:
      x: shots
      y: {"${output}/${preset}/tables/tower/shots.csv": [curious, autoencoder, classifier]}
      <<: *axes
  - The shuffled tower:
      x: shots
      y: {"${output}/${preset}/tables/tower-shuffled/shots.csv": [explorer, contrastive, autoencoder]}
      <<: *axes
  - ${output}/${preset}/figures/accuracy-published.png
  - ${output}/${preset}/figures/controls-tower-shuffled.png
