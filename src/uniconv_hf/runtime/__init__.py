"""Runs the networks for an agent, in PyTorch or in ONNX Runtime. Only `pytorch`, `steps` and `export` import torch."""
