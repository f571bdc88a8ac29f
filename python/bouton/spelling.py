"""Python's values, written as the command line takes them."""

import operator
import os
from collections.abc import Iterable, Mapping, Set
from typing import SupportsIndex, TypeAlias

from bouton import _native
from bouton.errors import InputError

Setting: TypeAlias = "str | os.PathLike[str] | SupportsIndex | Iterable[Setting]"
"""The value of a parameter or a field. Text is read as `--set` reads it."""

_Term: TypeAlias = str | SupportsIndex | Mapping[str, Setting]

At: TypeAlias = _Term | Iterable[_Term] | None
"""A position: its text, its heaps, or its variables by name. A list of texts or mappings is a sum."""

Span: TypeAlias = range | tuple[int | str, int | str] | str | os.PathLike[str]
"""A `range`; a first and a last value, which may use earlier names; or a graph6 file for `graph`."""


def setting(value: Setting) -> str:
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, (str, os.PathLike)):
        return os.fspath(value)
    if not isinstance(value, Iterable):
        return str(operator.index(value))
    items = ", ".join([setting(item) for item in value])
    if isinstance(value, Set):
        return f"{{{items}}}" if items else "set()"
    return f"[{items}]"


def field(name: str, value: Setting) -> str:
    """A file keeps its place if the working directory changes."""
    is_file = isinstance(value, os.PathLike) or (name == "file" and isinstance(value, str))
    return os.path.abspath(setting(value)) if is_file else setting(value)


def terms(at: At) -> list[str]:
    if isinstance(at, str):
        return [at]
    if at is None:
        return []
    if isinstance(at, (dict, Mapping)):
        return ["; ".join([f"{name} = {setting(value)}" for name, value in at.items()])]
    if not isinstance(at, (list, tuple, Iterable)):
        return [setting(at)]
    items = list(at)
    if items and not isinstance(items[0], int) and isinstance(items[0], Iterable):
        return [term for item in items for term in terms(item)]
    return [" ".join([setting(item) for item in items]) or "0"]


def ends(name: str, span: Span) -> tuple[str, str]:
    if isinstance(span, tuple) and len(span) == 2:
        return setting(span[0]), setting(span[1])
    if not isinstance(span, range):
        raise InputError(f"`{name}` runs over a range, or a tuple of its first and last values")
    if span.step != 1:
        raise InputError(f"the range of `{name}` has a step; keep some rows with `where` instead")
    return str(span.start), str(span.stop - 1)


def size(memory: int | str | None) -> int | None:
    return _native.size(memory) if isinstance(memory, str) else memory
