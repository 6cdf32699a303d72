"""torchvision as the reference and the peer of `metanav extract`. Run these with benchmarks/vision."""
