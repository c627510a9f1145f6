"""Reading a function's or class's signature without raising for a name that is not defined.

From Python 3.14 on, an annotation is evaluated only when something asks for it.
"""

import inspect
import sys
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format

    _ANNOTATIONS = {"format": Format.FORWARDREF}
    _SIGNATURES = {"annotation_format": Format.STRING}
else:
    _ANNOTATIONS: dict[str, Any] = {}
    _SIGNATURES: dict[str, Any] = {}


def annotations_of(owner: Any) -> dict[str, Any]:
    return inspect.get_annotations(owner, **_ANNOTATIONS)


def signature_of(function: Any) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False, **_SIGNATURES)
