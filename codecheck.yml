---
# For a CODECHECK. None has been made, so there is no codechecker, report or certificate yet.
# `make figures` makes every file below, and docs/review.md says how to check them.
version: https://codecheck.org.uk/spec/config/1.0/

manifest:
  - file: results/laptop/report.html
    comment: Every claim of both papers, with its verdict, rule and figure.
  - file: results/laptop/claims.csv
    comment: The verdicts as a table.
  - file: results/laptop/manifest.json
    comment: The hash of every table, figure and report of the run.
  - file: results/laptop/figures/extraction-published-curious.png
    comment: Figure 3 of Clay et al. (2021), on the authors' data.
  - file: results/laptop/figures/detection-published-curious.png
    comment: Figure 4 of Clay et al. (2021), on the authors' data.
  - file: results/laptop/figures/tsne-published-curious.png
    comment: Figure 5 of Clay et al. (2021), on the authors' labelled frames.
  - file: results/laptop/figures/accuracy-published.png
    comment: Figure 6 of Clay et al. (2021), on the authors' data.
  - file: results/laptop/figures/shots-published.png
    comment: Figure 7 of Clay et al. (2021), on the authors' data.
  - file: results/laptop/figures/parameters-published-curious.png
    comment: Figure 8 of Clay et al. (2021), on the authors' data.
  - file: results/laptop/figures/thresholds-published.png
    comment: Figure 11 of Clay et al. (2021), on the authors' data.
  - file: results/laptop/figures/accuracy-tower.png
    comment: Figure 6 of Clay et al. (2021), with networks that were trained in our tower.
  - file: results/laptop/figures/controls-tower-shuffled.png
    comment: Our explorer and its controls in the shuffled tower, for one seed.
  - file: results/laptop/figures/curriculum-instructions.png
    comment: Figure 2 of Lake et al. (2019), on the authors' data.
  - file: results/laptop/figures/trials-instructions.png
    comment: Figure 3 of Lake et al. (2019), on the authors' data.
  - file: results/laptop/figures/exclusivity-published.png
    comment: Figure 4 of Lake et al. (2019), on the authors' data.
