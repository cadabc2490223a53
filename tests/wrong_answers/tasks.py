"""What the sets of wrong answers share in declaring their tasks."""

from cardkit.authoring import Case, Exercise


class ListNode:
    def __init__(self, value, next=None):
        self.value = value
        self.next = next


def chain(values):
    head = None
    for value in reversed(values):
        head = ListNode(value, head)
    return head


def task(reference, rows, hint, **options):
    return Exercise(
        reference=reference,
        cases=lambda rng: [Case(*row) for row in rows()],
        hints=[hint],
        **options,
    )


def class_task(reference, scripts, hint):
    return Exercise(
        reference=reference,
        cases=lambda rng: [Case(steps=text.split("; ")) for text in scripts],
        hints=[hint],
    )
