"""What a contextual model runs on. The last digits of its vectors depend on all of it."""

from importlib.metadata import version
from typing import NamedTuple

import llvmlite.binding

_LIBRARIES = ("torch", "transformers", "sentence-transformers", "tokenizers")


class Backend(NamedTuple):
    device: str  # as PyTorch names it
    hardware: str
    precision: str
    versions: dict[str, str]


def backend() -> Backend:
    """A GPU if there is one, and bfloat16 where the hardware has it. Emulating it is slow."""
    import torch

    device, hardware = "cpu", llvmlite.binding.get_host_cpu_name()
    if torch.cuda.is_available():
        device, hardware = "cuda", torch.cuda.get_device_name()
        halves = torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():  # Apple's GPU, which is part of the processor
        device, halves = "mps", False
    else:
        halves = llvmlite.binding.get_host_cpu_features().get("avx512bf16", False)
    versions = {name: version(name) for name in _LIBRARIES}
    return Backend(device, hardware, "bfloat16" if halves else "float32", versions)
