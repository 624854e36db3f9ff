# The tests on the two back ends that `.ci/run` cannot reach. The runners' adapters are Apple's paravirtual GPU and WARP.
name: platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, backend: metal }
          - { os: windows-latest, backend: dx12 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 180
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Test
        run: cargo test --locked --features cli --no-fail-fast
      - name: Step, ask and draw on the other majors of wgpu
        if: ${{ !cancelled() }}
        run: scripts/test-majors
