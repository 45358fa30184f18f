site_name: fastmapping
site_description: Reproductions of two papers on learning from few examples
site_dir: site
use_directory_urls: false # so that site/index.html also works without a web server
exclude_docs: |
  *.py
  __pycache__/

theme:
  name: readthedocs
  highlightjs: false # The theme would load it from the internet.

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: google
            docstring_section_style: list
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            show_root_heading: true
            show_source: false

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - review.md
  - Guides:
      - install.md
      - workflow.md
      - verdicts.md
      - cluster.md
      - compare.md
      - concepts.md
      - models.md
      - your-files.md
      - digits.md
      - tower.md
      - training.md
      - explorer.md
      - long.md
      - unity.md
      - instructions.md
      - learners.md
      - experiment.md
      - stimuli.md
  - Extending:
      - architecture.md
      - add-an-objective.md
      - add-a-world.md
      - add-a-claim.md
      - development.md
  - Reference:
      - reference.md
      - formats.md
      - results.md
      - glossary.md
