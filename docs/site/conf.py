"""How Sphinx makes a site of the manual: `make manual`.

The pages are written to be read in the checkout too. So the site's menu comes from the lists in
docs/README.md, and a link to a folder is mended here.
"""

import inspect
import re
import shutil
from pathlib import Path
from typing import Any

import hullproof

ROOT = Path(__file__).resolve().parents[2]

project = html_title = "hullproof"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "README"
include_patterns = ["*.md", "docs/**", "cases/**", "fuzz/*.md", "vnncomp/*.md"]
myst_heading_anchors = 4
smartquotes = False
highlight_language = "text"
default_role = "literal"
autodoc_member_order = "bysource"
autodoc_mock_imports = ["numpy", "scipy", "sklearn", "torch"]
python_use_unqualified_type_names = True
html_theme = "furo"
html_show_copyright = html_copy_source = False


def menu() -> str:
    sections = (ROOT / "docs" / "README.md").read_text().split("\n## ")[1:]
    trees = []
    for section in sections:
        entries = []
        for title, page in re.findall(r"^- \[(.*?)\]\((.*?)\.md\)", section, re.MULTILINE):
            entries.append(f"{title} <{(ROOT / 'docs' / page).resolve().relative_to(ROOT)}>")
            if page == "python":
                entries.append("docs/site/reference")
        options = [":hidden:", f":caption: {section.splitlines()[0]}", ""]
        trees.append("\n".join(["", "```{toctree}", *options, *entries, "```", ""]))
    return "".join(trees)


def adapt(_app: Any, name: str, source: list[str]) -> None:
    """A link to a folder goes to its README, and is plain text if it has none."""

    def mended(link: re.Match[str]) -> str:
        target = (ROOT / name).parent / link[2]
        if (target / "README.md").is_file():
            return f"[{link[1]}]({link[2].rstrip('/')}/README.md)"
        return link[1] if target.is_dir() else link[0]

    if (ROOT / f"{name}.md").exists():
        # An orphan is a page that need not be in the menu.
        text = re.sub(r"\[([^][]+)\]\(([^)#:]+)\)", mended, source[0])
        source[0] = f"---\norphan: true\n---\n{text}{menu() if name == root_doc else ''}"


def list_public_names(_app: Any, name: str, source: list[str]) -> None:
    if name != "docs/site/reference":
        return
    public = [own for own in hullproof.__all__ if own != "CascadeClassifier"]
    functions = [own for own in public if inspect.isfunction(getattr(hullproof, own))]
    classes = [own for own in public if inspect.isclass(getattr(hullproof, own))]
    members = "   :members:\n   :undoc-members:\n"
    source[0] = source[0].format(
        functions="".join(f".. autofunction:: hullproof.{own}\n" for own in functions),
        classes="".join(f".. autoclass:: hullproof.{own}\n{members}" for own in classes),
    )


def mend_docstring(*arguments: Any) -> None:
    """|x| is a magnitude, and no substitution. A named tuple's own texts say nothing."""
    lines = arguments[-1]
    kept = [line for line in lines if not line.startswith("Alias for field number")]
    lines[:] = [re.sub(r"(`.*?`)|\|", lambda own: own[1] or r"\|", line) for line in kept]


def hide_constructor(_app: Any, _kind: str, _name: str, value: Any, *_: Any) -> Any:
    """Only a function makes a result."""
    return ("", None) if inspect.isclass(value) and hasattr(value, "to_frame") else None


def add_index(app: Any, error: Exception | None) -> None:
    if error is None:
        shutil.copy(Path(app.outdir) / f"{root_doc}.html", Path(app.outdir) / "index.html")


def setup(app: Any) -> None:
    app.connect("source-read", adapt)
    app.connect("source-read", list_public_names)
    app.connect("autodoc-process-docstring", mend_docstring)
    app.connect("autodoc-process-signature", hide_constructor)
    app.connect("build-finished", add_index)
