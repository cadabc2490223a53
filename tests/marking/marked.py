"""Mark a few cells or files, without a results folder."""

from cardkit.marking.hand_ins.documents import Document
from cardkit.marking.jobs import Limits
from cardkit.marking.marking_job import MarkingJob, Terms, mark_documents, run_marking


def cells(*sources, name="work.ipynb"):
    return Document(name, [("code", source) for source in sources], notebook=True)


def script(name, source):
    return Document(name, [("code", source)], notebook=False)


def marked(name, *documents, own=None, limits=None, data=None):
    """The result for one exercise, which is the only one that is marked."""
    return mark_documents(documents, Terms((name,), own=own), limits=limits, data=data)[name]


def marked_in_turn(names, *hand_ins):
    """The results of hand-ins that are marked one after another, in one run."""
    terms, results = Terms(tuple(names)), []
    jobs = (MarkingJob(documents, terms, results.append) for documents in hand_ins)
    run_marking(jobs, terms, Limits(), workers=1)
    return results
