"""What LIFT and TEI share: going through entries one at a time, and writing them so."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from unshelve_core.errors import UnreadableFile
from unshelve_lexicon.formats.files import File

Element = etree._Element
LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def entries_in(file: File, *tags: str) -> Iterator[Element]:
    """Each entry, without namespaces, and then out of memory. One inside another comes first, and is then empty."""
    with file.open() as content:
        tags = tuple(f"{{*}}{tag}" for tag in tags)
        events = etree.iterparse(content, tag=tags, remove_comments=True, remove_pis=True)
        try:
            for _, entry in events:
                for element in entry.iter(etree.Element):
                    element.tag = str(element.tag).rpartition("}")[2]
                yield entry
                entry.clear(keep_tail=True)
                earlier, parent = entry.getprevious(), entry.getparent()
                if earlier is not None and parent is not None and earlier.tag == entry.tag:
                    parent.remove(earlier)
        except etree.XMLSyntaxError as error:
            raise UnreadableFile(f"{file.name} is not well-formed XML: {error.msg}") from error


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext())


def add(parent: Element, tag: str, text: str | None = None, attributes: dict[str, str] | None = None) -> Element:
    child = etree.SubElement(parent, tag, attributes)
    child.text = text
    return child


def write(path: Path, start: str, entries: Iterable[Element], end: str) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{start}\n')
        file.writelines(etree.tostring(entry, encoding="unicode", pretty_print=True) for entry in entries)
        file.write(f"{end}\n")
