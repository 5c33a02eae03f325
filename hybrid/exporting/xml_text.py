"""XML from nested dicts."""

import re
from typing import Any
from xml.etree.ElementTree import Element, indent, tostring

# All that XML 1.0 leaves out of its `Char`. No escape can carry these.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

type Tree = dict[str, Any]


def xml_document(root: str, content: Tree) -> str:
    """A key that starts with `@` is an attribute, a list gives an element for each item, and a pair in a list is
    a tag with its content.
    """
    indent(element := _element(root, content))
    text = _FORBIDDEN.sub("\ufffd", tostring(element, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root}>\n{text}\n'


def _element(tag: str, content: Any) -> Element:
    element = Element(tag)
    if not isinstance(content, dict):
        element.text = str(content).upper() if isinstance(content, bool) else str(content)
        return element
    for name, value in content.items():
        if name.startswith("@"):
            element.set(name[1:], str(value))
        else:
            for item in value if isinstance(value, list) else [value]:
                element.append(_element(*item) if isinstance(item, tuple) else _element(name, item))
    return element
