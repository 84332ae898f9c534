"""Fails if two headers define a type of the same name in one namespace.

No file need include both, so it would compile. The linker would then keep one of two destructors.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

OPENING = re.compile(r"namespace ([\w:]*) ?\{$")
DEFINITION = re.compile(r"(?:struct|class|enum class) (\w+)(?: final)?(?: : .*)? \{")


def types_in(header: Path) -> Iterator[str]:
    namespaces: list[str] = []
    for line in header.read_text().splitlines():
        if opening := OPENING.match(line):
            namespaces.append(opening[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif definition := DEFINITION.match(line):
            yield "::".join([*namespaces, definition[1]])


def main() -> None:
    headers = defaultdict(set)
    for header in [*Path("src").rglob("*.hpp"), *Path("include").rglob("*.hpp")]:
        for name in types_in(header):
            headers[name].add(str(header))
    clashes = [f"{name}: {', '.join(each)}" for name, each in headers.items() if len(each) > 1]
    sys.exit("\n".join(["These types are defined twice:", *clashes]) if clashes else 0)


if __name__ == "__main__":
    main()
