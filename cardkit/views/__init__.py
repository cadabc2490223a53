"""Things to look at and play with in a notebook."""

from cardkit.views.chain_pictures import show_chain
from cardkit.views.charts import plot_positions
from cardkit.views.pictures import show
from cardkit.views.rehearsal import rehearse
from cardkit.views.stepper import Stepper
from cardkit.views.trick_table.widget import TrickTable

__all__ = ["Stepper", "TrickTable", "plot_positions", "rehearse", "show", "show_chain"]
