# Create it from this folder:  conda env create -f environment.yml  (or mamba, or micromamba)
name: cardkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.21
  - babel>=2.12
  - beautifulsoup4>=4.13
  - filelock>=3.13
  - ijson>=3.3
  - ipykernel>=6.17
  - ipython>=7.34
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - jupyter_client>=7.4.9
  - jupyter_core>=5.7
  - jupyter_server>=2.14
  - jupyterlab>=4.2
  - markupsafe>=2.1
  - matplotlib-base>=3.8
  - mistune>=3
  - nbclient>=0.10
  - nbformat>=5.10
  - nbval>=0.11
  - numpy>=1.26
  - psutil>=5.9
  - pycodestyle>=2.12
  - pyflakes>=3.2
  - pygments>=2.17
  - pytest>=8.4
  - python-tzdata>=2024.1
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.7.1
  - typing_extensions>=4.10
  - voila>=0.5.11
  # For the tests
  - hatchling>=1.24
  - hypothesis>=6.100
  - playwright-python>=1.45
  - pytest-xdist>=3.8
  - pyyaml>=6
  - pip
  - pip:
      - .[site]  # conda-forge's JupyterLite is too old, and it has no Landlock or seccomp.
