"""`python -m cardkit` is the `cardkit` command."""

import sys

from cardkit.cli import main

sys.exit(main())
