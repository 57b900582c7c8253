"""Which pages a job reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from sqlmodel import Session, and_, col, select

from unshelve.choices import Layer
from unshelve.schemas.jobs import PageSelection
from unshelve_gateway.digitizing.reading import Plan
from unshelve_gateway.documents.tables import IDS_A_QUERY, DocumentRow, MachineLayerRow, PageRow
from unshelve_gateway.jobs.outcomes import Task
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow


class LastReading(NamedTuple):
    job_id: str | None
    """None for a first pass that was imported."""
    status: str


def last_readings(db: Session, document_ids: Sequence[str]) -> dict[str, LastReading]:
    """By the id of each page that has a first pass."""
    succeeded = and_(OutcomeRow.page_id == PageRow.id, col(OutcomeRow.status).in_(("text", "blank")))
    rows = select(PageRow.id, OutcomeRow.job_id, OutcomeRow.status).select_from(PageRow).join(MachineLayerRow)
    rows = rows.outerjoin(OutcomeRow, succeeded).outerjoin(JobRow).order_by(col(JobRow.created))
    found = db.exec(rows.where(col(PageRow.document_id).in_(document_ids), MachineLayerRow.layer == Layer.FIRST_PASS))
    return {page_id: LastReading(job_id, status or "text") for page_id, job_id, status in found}


def select_pages(
    db: Session, documents: Iterable[DocumentRow], plan: Plan, which: PageSelection, resumed: JobRow | None
) -> Iterator[Task]:
    """What the `resumed` job has read with this same plan starts out settled."""

    @cache
    def is_current(job_id: str | None) -> bool:
        return job_id is not None and Plan.model_validate(db.get_one(JobRow, job_id).plan).stages == plan.stages

    resumed_id = resumed.id if resumed and Plan.model_validate(resumed.plan) == plan else None
    for task, last in _all_pages(db, iter(documents), with_readings=which != "all" or resumed_id is not None):
        if last and resumed_id and last.job_id == resumed_id:
            yield task._replace(status=last.status)
        elif which == "all" or (
            task.page_id and (last is None or (which == "outdated" and not is_current(last.job_id)))
        ):
            yield task


def _all_pages(
    db: Session, documents: Iterator[DocumentRow], *, with_readings: bool
) -> Iterator[tuple[Task, LastReading | None]]:
    while batch := list(islice(documents, IDS_A_QUERY)):
        ids, pages = [document.id for document in batch], defaultdict(list)
        rows = select(PageRow.document_id, PageRow.number, PageRow.id).where(col(PageRow.document_id).in_(ids))
        for row in db.exec(rows.order_by(col(PageRow.number))):
            pages[row[0]].append(Task(*row))
        readings = last_readings(db, ids) if with_readings else {}
        for document in batch:
            if document.problem:
                yield Task.of_unusable(document), None
            yield from ((task, readings.get(task.page_id or "")) for task in pages[document.id])


def unfinished(db: Session, job: JobRow) -> list[Task]:
    """The pages that failed in a job, or that its cancelling left out."""
    left = col(OutcomeRow.status).in_(("failed", "cancelled"))
    rows = db.exec(select(OutcomeRow).where(OutcomeRow.job_id == job.id, left).order_by(col(OutcomeRow.position)))
    return [Task(row.document_id, row.page, row.page_id) for row in rows]
