# The tools that ./dev takes from conda-forge when the machine's Rust cannot build for wasm.
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - trunk=0.21.14
  - binaryen=121
