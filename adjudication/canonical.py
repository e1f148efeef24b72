"""Canonical JSON and its hash: the same value gives the same bytes on any machine."""

import hashlib

import msgspec

CANONICAL_VERSION = 1


def canonical_json(value: object) -> bytes:
    return msgspec.json.encode({"canonical": CANONICAL_VERSION, "value": value}, order="sorted")


def digest(value: object) -> str:
    return hashlib.sha256(canonical_json(value)).hexdigest()


def readable_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
