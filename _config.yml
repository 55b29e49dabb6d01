title: Least Squares for Classification
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", _build, build, coursework, docs, lsq_checker, lsq_helpers,
                   node_modules, notebooks, tests, tools, web, "**.ipynb_checkpoints"]

# The one place for the repository's address, such as https://github.com/OWNER/NAME.
# While it is empty the site has no source or Binder buttons.
repository:
  url: ""
  branch: main

execute:
  execute_notebooks: cache
  timeout: 300
  stderr_output: warn

parse:
  myst_enable_extensions: [dollarmath]

sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon]
  local_extensions:
    tools.extension: .
  config:
    language: en
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Code
    nb_code_prompt_hide: Hide the code
    # A live figure's text/html form needs no kernel, so no widget manager is fetched from a CDN.
    nb_ipywidgets_js: {}
    nb_mime_priority_overrides: [[html, text/html, 0]]
    mathjax_path: mathjax/tex-chtml-full.js
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []  # else a second search box sits above every page
      footer_content_items: []
    html_show_copyright: false
    html_copy_source: false
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
