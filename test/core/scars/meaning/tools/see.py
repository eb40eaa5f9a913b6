"""Prints a digest of what Python's own parsers see in each file, or an empty line if they reject it."""
import ast
import hashlib
import re
import sys
import warnings
from html.parser import HTMLParser
from xml.etree import ElementTree

warnings.simplefilter("ignore")


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.parts = []
        self.open = []

    def handle_starttag(self, tag, attributes):
        self.parts.append(repr((tag, attributes)))
        self.open += [tag] if tag in ("pre", "textarea", "title", "script", "style") else []

    def handle_endtag(self, tag):
        self.parts.append(repr(tag))
        self.open = [name for name in self.open if name != tag]

    def handle_data(self, data):
        if self.open in (["script"], ["style"]):
            data = re.sub(r"(?m)^[ \t]*(//|/\*) @kizu.*\n", "", data)
        self.parts.append(repr(data) if self.open else data)


def html(data):
    page = Page()
    page.feed(data.decode())
    return "".join(page.parts).split()


def xml(data):
    def tree(element):
        texts = [element.text or ""] + [child.tail or "" for child in element]
        is_layout = len(element) > 0 and not "".join(texts).strip()
        return element.tag, element.attrib, [] if is_layout else texts, [tree(child) for child in element]

    return tree(ElementTree.fromstring(data))


def toml(data):
    import tomllib

    return tomllib.loads(data.decode())


def sql(data):
    import sqlite3

    database = sqlite3.connect(":memory:")
    database.executescript(data.decode())
    return [row for row in database.iterdump() if row.startswith("INSERT")]


READERS = {"py": lambda data: ast.dump(ast.parse(data)), "html": html, "xml": xml, "toml": toml, "sql": sql}

for path in sys.argv[1:]:
    try:
        with open(path, "rb") as file:
            seen = READERS[path.rsplit(".", 1)[1]](file.read())
        print(hashlib.sha1(ascii(seen).encode()).hexdigest())
    except Exception:
        print()
