"""Trains the classifier. The only part of setsight that needs PyTorch."""

import os

import setsight  # noqa: F401  (switches onnxruntime's telemetry off before anything imports it)

# PyTorch's threads otherwise spin while they wait, and one other busy program makes training several times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
