"""Things to look at and play with in a notebook."""

from cardkit.views.chain_pictures import show_chain
from cardkit.views.charts import describe_plain_figures
from cardkit.views.cost_chart import plot_cost
from cardkit.views.dealer_panel.widget import DealerPanel
from cardkit.views.demos import Demo, Projector
from cardkit.views.eights_table.widget import EightsTable
from cardkit.views.pictures import show
from cardkit.views.position_chart import plot_positions
from cardkit.views.rehearsal import rehearse
from cardkit.views.shuffle_lab.widget import ShuffleLab
from cardkit.views.stepper import Stepper
from cardkit.views.tournament_results import tournament
from cardkit.views.trick_table.widget import TrickTable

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
