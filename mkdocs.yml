site_name: doxa
site_description: Opinion mining for English, Chinese and Korean
site_dir: target/site
strict: true

theme: readthedocs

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
