site_name: doxa
site_description: Opinion mining for English, Chinese and Korean
site_dir: target/site
strict: true

theme: readthedocs

nav:
  - index.md
  - quickstart-zh.md
  - Jobs:
      - analysis.md
      - sentiment.md
      - aspects.md
      - topics.md
      - classify.md
      - cluster.md
      - text.md
      - files.md
      - saving.md
      - distributed.md
  - migrating.md
  - Reference:
      - reference/cli.md
      - reference/api.md
      - methods.md
  - Benchmarks:
      - benchmarks.md
      - benchmarks/analysis.md
      - benchmarks/sentiment.md
      - benchmarks/aspects.md
      - benchmarks/topics.md
      - benchmarks/classify.md
      - benchmarks/cluster.md
      - benchmarks/text.md
      - benchmarks/files.md
      - benchmarks/distributed.md
  - Development:
      - architecture.md
      - corpora.md

plugins:
  - search
  - cyclopts
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_style: numpy
            docstring_options: {warnings: false}
            heading_level: 3
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false
