"""Lets `trust_remote_code=True` load this folder. It needs the package uniconv-hf."""

from uniconv_hf import UniConvConfig, UniConvForDialogue, UniConvProcessor  # noqa: F401
