"""Exports as other programs read them."""

import subprocess
from functools import cache

import pypdfium2
from lxml import etree

from unshelve_core.text import tidy

SCHEMA_FILES = {"alto": "alto/alto-4-4.xsd", "page": "page/2019-07-15/pagecontent.xsd", "mets": "mets/mets-1.12.1.xsd"}


@cache
def schema(folder, format):
    class LocalXlink(etree.Resolver):
        def resolve(self, url, public_id, context):
            return self.resolve_filename(str(folder / "xlink.xsd"), context) if "xlink" in url else None

    parser = etree.XMLParser()
    parser.resolvers.add(LocalXlink())
    return etree.XMLSchema(etree.parse(folder / SCHEMA_FILES[format], parser))


def lines_in(text):
    """Readers of PDFs add direction marks and white space of their own."""
    return [line for line in map(tidy, text.splitlines()) if line]


def by_pdfium(pdf):
    """The lines of each page."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [lines_in(page.get_textpage().get_text_range()) for page in document]


def by_pdftotext(pdf, *options):
    text = subprocess.run(["pdftotext", *options, "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return [lines_in(page) for page in text.decode().split("\f")[:-1]]
