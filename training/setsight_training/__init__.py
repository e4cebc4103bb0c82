"""Trains the classifier. The only part of setsight that needs PyTorch."""

import setsight  # noqa: F401  (switches onnxruntime's telemetry off before anything imports it)
