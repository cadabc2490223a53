"""Things to look at and play with in a notebook."""

from cardkit.views.blackjack.charts import plot_cost
from cardkit.views.blackjack.dealer_panel import DealerPanel
from cardkit.views.blackjack.shuffle_lab import ShuffleLab
from cardkit.views.charts import describe_plain_figures
from cardkit.views.demos import Demo, Projector
from cardkit.views.eights.table import EightsTable
from cardkit.views.eights.tournament import tournament
from cardkit.views.pictures import show, show_chain
from cardkit.views.stepper import Stepper, rehearse
from cardkit.views.trick.position_chart import plot_positions
from cardkit.views.trick.table import TrickTable

__all__ = [
    "DealerPanel",
    "Demo",
    "EightsTable",
    "Projector",
    "ShuffleLab",
    "Stepper",
    "TrickTable",
    "plot_cost",
    "plot_positions",
    "rehearse",
    "show",
    "show_chain",
    "tournament",
]

describe_plain_figures()
