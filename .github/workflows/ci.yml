name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on systems no older than the one that built it.
        os: [ubuntu-24.04, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Tests, style, types and the wheel
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Tests
        if: runner.os != 'Linux'
        # With CI set, the tests insist on the virtual microphone, which is Linux's alone.
        run: env -u CI python run.py test
      - name: Use the private environment
        shell: python
        run: |
          import os, runpy, sys
          sys.path.insert(0, os.getcwd())
          with open(os.environ["GITHUB_PATH"], "a") as paths:
              print(runpy.run_path("run.py")["PYTHON"].parent, file=paths)
      - name: Build the bundle
        run: |
          python -m pip install --editable '.[packaging]'
          python packaging/build_bundle.py
      - name: Check the bundle with a virtual microphone
        if: runner.os == 'Linux'
        run: xvfb-run -a tests/virtual-mic python packaging/check_install.py bundle
      - name: Check the wheel and the bundle
        if: runner.os != 'Linux'
        run: |
          python packaging/check_install.py wheel
          python packaging/check_install.py bundle
      - uses: actions/upload-artifact@v6
        with:
          name: hnbapp-${{ runner.os }}-${{ runner.arch }}
          path: dist/hnbapp-*
          if-no-files-found: error

  versions:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", options: --lowest }
          - { python: "3.x", options: "" }
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Set up
        run: |
          sudo apt-get -qq update
          sudo apt-get -qq install xvfb pulseaudio pulseaudio-utils libasound2-plugins
          python run.py --version
          python -m pip install uv
      - name: Install and test
        run: xvfb-run -a python packaging/check_install.py wheel --tests ${{ matrix.options }}
