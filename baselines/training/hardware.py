"""The device and the precision: a GPU where there is one, and bf16 where it is native."""

import ctypes
import platform
from dataclasses import dataclass
from typing import Self

import torch

from codecorpora.errors import InputError

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True, slots=True)
class Hardware:
    device: torch.device
    bf16: bool

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> Self:
        has_gpu = torch.cuda.is_available()
        if device == "cuda" and not has_gpu:
            raise InputError("--device cuda was given, but torch sees no GPU.")
        device = "cuda" if device != "cpu" and has_gpu else "cpu"
        if device == "cpu":
            _keep_freed_memory()
        bf16 = has_native_bf16(device) if precision == "auto" else precision == "bf16"
        # On a processor without bf16, oneDNN's LSTM fails where torch's own works.
        use_onednn = not bf16 or torch.ops.mkldnn._is_mkldnn_bf16_supported()
        torch.backends.mkldnn.enabled = use_onednn  # type: ignore[assignment]
        return cls(torch.device(device), bf16)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16)

    def __str__(self) -> str:
        return f"{self.device.type}, {'bf16' if self.bf16 else 'fp32'}"


def has_native_bf16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, so each step would fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, -1)
