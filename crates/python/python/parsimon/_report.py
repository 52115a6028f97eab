"""A report, for a notebook or a file."""

import html
import pathlib
from dataclasses import dataclass, field

from ._arrays import Path


@dataclass(frozen=True)
class Report:
    """One offline HTML page. A notebook shows it in place."""

    html: str = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes the page."""
        pathlib.Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        attributes = 'sandbox="allow-scripts" style="width:100%;height:48rem;border:0"'
        return f'<iframe {attributes} srcdoc="{html.escape(self.html)}"></iframe>'
