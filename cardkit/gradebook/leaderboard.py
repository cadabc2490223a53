"""Let a class's bots meet, and write the leaderboard into its results folder."""

from collections.abc import Sequence

from cardkit.common.files import replace
from cardkit.gradebook.pages import render
from cardkit.gradebook.rows import Row
from cardkit.gradebook.spreadsheets import write_table
from cardkit.gradebook.store import Store
from cardkit.marking.course_copies import course_copies
from cardkit.marking.tournament_job import hold_contest
from cardkit.marking.worker import Workload
from cardkit.views.progress import progress_bar


def write_leaderboard(
    store: Store, students: Sequence[Row], games: int, seed: int, workers: int | None
) -> list[str]:
    """Let the bots that have passed play, write the results, and return a summary."""
    copy = course_copies(None, seed).copy_for("my_bot")
    entrants = {
        student.student: (Workload(record.documents, store.data_of(record), copy), result)
        for student in students
        if (record := store.load(student.entry.key))
        and (result := record.results.get("my_bot"))
        and result.status == "passed"
    }
    if not entrants:
        return ["No my_bot has passed, so there is no tournament."]
    with progress_bar(games, "games") as reached:
        standings, left_out = hold_contest(entrants, games, seed, store.limits, workers, reached)
    widest = max(row.high for row in standings)
    page = render("leaderboard", standings=standings, left_out=left_out, widest=widest)
    replace(store.folder / "leaderboard.html", page)
    rows = [
        [
            row.name,
            str(row.games),
            *(f"{100 * n:.2f}" for n in (row.share, row.low, row.high)),
            str(row.forfeits),
        ]
        for row in standings
    ]
    header = ["student", "games", "percent", "low", "high", "forfeits"]
    write_table(store.folder / "leaderboard.csv", [header, *rows])
    notes = [f"  {name} was left out: the bot {why}." for name, why in left_out.items()]
    return [f"Leaderboard: {store.folder / 'leaderboard.html'}", *notes]
