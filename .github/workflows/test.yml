name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        working-directory: José Łukasz # A student's folder need not have an ASCII name.
    steps:
      - uses: actions/checkout@v6
        with:
          path: José Łukasz
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Set up
        run: python start.py test --version
      - name: Install Chromium for the browser tests
        shell: bash
        run: .venv/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/python -m playwright install --with-deps chromium
      - name: Run the tests
        run: python start.py test
