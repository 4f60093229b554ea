"""Derives dice deterministically from a seed, so that every roll can be verified."""

import hashlib
import hmac
import secrets
from typing import Literal

from gammon.rules.board import Dice

_REJECTED_BYTES = bytes(range(252, 256))


def generate_seed() -> str:
    return secrets.token_hex(32)


def hash_seed(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def derive_dice(
    seed: str, kind: Literal["roll", "opening"], game_number: int, roll_number: int
) -> Dice:
    """Derive dice from `seed`. Digest bytes of 252 or more are rejected to avoid modulo bias."""
    key, usable_bytes, block_index = seed.encode(), b"", 0
    while len(usable_bytes) < 2:
        digest = hmac.digest(
            key, f"{kind} {game_number} {roll_number} {block_index}".encode(), "sha256"
        )
        usable_bytes += digest.translate(None, _REJECTED_BYTES)
        block_index += 1
    return usable_bytes[0] % 6 + 1, usable_bytes[1] % 6 + 1
