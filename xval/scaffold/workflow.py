"""The GitHub Actions workflow of a new project."""

import json
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from jinja2 import Template

WORKFLOW = ".github/workflows/xval.yml"


def install_source() -> str:
    """What pip on another machine can install this same xval from, or nothing."""
    return source_of(metadata.distribution("xval").read_text("direct_url.json") or "{}")


def source_of(direct_url: str) -> str:
    origin = json.loads(direct_url)
    url = urlsplit(origin.get("url", ""))
    # The workflow gets committed, and a query or a user name may be a secret.
    if url.scheme not in ("http", "https", "ssh", "git") or url.query:
        return ""
    user, _, host = url.netloc.rpartition("@")
    source: str = url._replace(netloc=url.netloc if user == "git" else host, fragment="").geturl()
    if vcs := origin.get("vcs_info"):
        source = f"{vcs['vcs']}+{source}@{vcs['commit_id']}"
    pins = {
        "sha256": origin.get("archive_info", {}).get("hashes", {}).get("sha256"),
        "subdirectory": origin.get("subdirectory"),
    }
    fragment = "&".join(f"{key}={value}" for key, value in pins.items() if value)
    return f"{source}#{fragment}" if fragment else source


def render_workflow(source: str, folder: str) -> str:
    """`folder` is the project's path within its repository, or nothing at the top."""
    # GitHub has a use of its own for Jinja's usual brackets.
    template = Template(
        (Path(__file__).parent / "templates" / "workflow.yml.j2").read_text("utf-8"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    text: str = template.render(
        source=source and json.dumps(source, ensure_ascii=False),
        folder=folder and json.dumps(folder, ensure_ascii=False),
        python=f"{sys.version_info.major}.{sys.version_info.minor}",
    )
    return text
