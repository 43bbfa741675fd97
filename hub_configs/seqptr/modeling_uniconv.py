"""Lets `trust_remote_code=True` load this folder. It needs the package uniconv-hf."""

from uniconv_hf import CSGConfig, CSGForStateTracking, CSGProcessor  # noqa: F401
