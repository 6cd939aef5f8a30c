"""Writing a run's reports, in one pass over its journal."""

import tempfile

from conformance.reports.digest import Digest
from conformance.reports.html import Page
from conformance.reports.junit import JUnit
from conformance.reports.markdown import summary
from conformance.results.folder import RunFolder, replacing


def write_reports(folder: RunFolder) -> Digest:
    """Write report.html, summary.md, junit.xml and support.csv."""
    digest = Digest(folder)
    page = Page()
    with tempfile.TemporaryFile(dir=folder.path) as spool:
        junit = JUnit(digest.info, spool)
        for result in folder.results():
            digest.add(result)  # first, since it gives a group to a failure that has none
            junit.add(result)
            page.add(result)
        with replacing(folder.junit_file) as file:
            junit.finish(file)
    with replacing(folder.markdown_file) as file:
        file.write(summary(digest).encode())
    with replacing(folder.support_file) as file:
        file.write(digest.support.as_csv())
    with replacing(folder.html_file) as file:
        page.finish(digest, file)
    return digest
