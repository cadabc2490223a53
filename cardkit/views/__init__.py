"""Things to look at and play with in a notebook."""

from cardkit.views.blackjack.cost_chart import plot_cost
from cardkit.views.blackjack.dealer_panel.widget import DealerPanel
from cardkit.views.blackjack.shuffle_lab.widget import ShuffleLab
from cardkit.views.common.chain_pictures import show_chain
from cardkit.views.common.charts import describe_plain_figures
from cardkit.views.common.demos import Demo, Projector
from cardkit.views.common.pictures import show
from cardkit.views.common.rehearsal import rehearse
from cardkit.views.common.stepper import Stepper
from cardkit.views.eights.table import EightsTable
from cardkit.views.eights.tournament_results import tournament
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
