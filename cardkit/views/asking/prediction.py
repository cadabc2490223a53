"""A question that stands in for a cell's output until it has been answered."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from cardkit.common.questions import Question
from cardkit.report import Block, folded, prose, verbatim
from cardkit.views.asking.question_view import QuestionView, answer_in_words, paragraphs

Output = Mapping[str, Any]
"""One of a cell's outputs, by media type."""

_WIDGET = "application/vnd.jupyter.widget-view+json"


class Prediction(QuestionView):
    """`on_answer` is called as the outputs are shown."""

    def __init__(
        self, question: Question, outputs: Sequence[Output], on_answer: Callable[[], None]
    ) -> None:
        self._outputs, self._on_answer = outputs, on_answer
        super().__init__(question, "Predict.", self._reveal)
        self.add_class("ck-prediction")

    def _reveal(self, _: bool) -> list[Any]:
        self._on_answer()
        return [_live(output) for output in self._outputs]

    def _stills(self) -> dict[str, str]:
        """The answer is folded away here, where nbval still compares it."""
        inside = [
            prose(f"The answer is {answer_in_words(self.question)}. The cell shows:"),
            *map(_still, self._outputs),
            paragraphs(self.question.why),
        ]
        fold = folded("Only reading? Decide first, and then open this", inside)
        style = "border-left:5px solid #5b84d6;padding:2px 12px"
        whole = f"{self._as_still()}<p><em>Run the cell to answer.</em></p>{fold.html}"
        return {"text/html": f'<div style="{style}">{whole}</div>'}


def _still(output: Output) -> Block:
    """A chart is left as its text, since its pixels vary with a machine's fonts."""
    text = verbatim(output.get("text/plain", "").rstrip("\n"))
    return Block(text.text, output.get("text/html", text.html))


def _live(output: Output) -> Any:
    if _WIDGET in output:
        model = f"IPY_MODEL_{output[_WIDGET]['model_id']}"
        return widgets.widget_serialization["from_json"](model, None)
    if "image/png" in output and "text/html" not in output:
        words = escape(output.get("text/plain", "").partition("\n")[0])
        image = f'<img src="data:image/png;base64,{output["image/png"]}" alt="{words}"'
        return widgets.HTML(f'<div class="ck-charts">{image} style="width:min(576px,100%)"></div>')
    return widgets.HTML(_still(output).html)
