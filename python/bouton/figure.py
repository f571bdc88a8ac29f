"""Drawings."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from bouton.errors import InputError


@dataclass(frozen=True, slots=True)
class Figure:
    """A drawing, which shows itself in a notebook."""

    svg: str = field(repr=False)
    """An SVG document, which loads nothing from elsewhere."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it to a file whose name ends in `.svg`."""
        if Path(path).suffix.lower() != ".svg":
            raise InputError("a figure is saved as SVG, so end the name in .svg")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg
